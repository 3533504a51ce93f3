; What TypeScript adds to JavaScript's.

(import_require_clause (identifier) @import.module source: (_) @source) @from
(import_alias . (identifier) @alias . [(identifier) (nested_identifier)] @import)
(export_statement "=" (identifier) @export.value)
(export_statement declaration: (ambient_declaration
  [(_ name: (_) @export) (_ (variable_declarator name: (identifier) @export))]))

(extends_clause value: [(identifier) (member_expression)] @base)
(extends_type_clause type: [(type_identifier) @base (nested_type_identifier) @base
                            (generic_type name: (_) @base)])
