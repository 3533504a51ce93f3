; ECMAScript modules

(import_statement source: (_) @source) @from
(import_clause (identifier) @import.default)
(namespace_import (identifier) @import.module)
(import_specifier name: (_) @import !alias)
(import_specifier name: (_) @import alias: (_) @alias)

(export_statement source: (_) @source) @from
(export_statement "*" @export.all)
(namespace_export (identifier) @export.module)
(export_specifier name: (_) @export !alias)
(export_specifier name: (_) @export alias: (_) @alias)
(export_statement declaration: [(_ name: (_) @export)
                                (_ (variable_declarator name: (identifier) @export))])
(export_statement "default" declaration: (_ name: (_) @export.default))
(export_statement value: [(identifier) (member_expression)] @export.default)

; CommonJS, and import() as an expression

((variable_declarator value: [
   (call_expression function: (identifier) @_load arguments: (arguments . (string) @source))
   (await_expression
     (call_expression function: (import) @_load arguments: (arguments . (string) @source)))]) @from
 (#any-of? @_load "require" "import"))
((variable_declarator
   name: [(identifier) @import.module
          (object_pattern (shorthand_property_identifier_pattern) @import)
          (object_pattern (pair_pattern key: (_) @import value: (identifier) @alias))]
   value: [(call_expression function: (identifier) @_load arguments: (arguments . (string)))
           (await_expression
             (call_expression function: (import) @_load arguments: (arguments . (string))))])
 (#any-of? @_load "require" "import"))
((member_expression
   object: (call_expression function: (identifier) @_load arguments: (arguments . (string) @source))
   property: (_) @import.member) @from
 (#eq? @_load "require"))
((variable_declarator name: (identifier) @alias
   value: (member_expression object: (call_expression function: (identifier) @_load)
                             property: (_) @import))
 (#eq? @_load "require"))

((assignment_expression left: (member_expression) @_exports
   right: [(identifier) @export.value
           (function_expression name: (_) @export.value)
           (class name: (_) @export.value)
           (object (shorthand_property_identifier) @export)
           (object (pair key: (property_identifier) @alias value: (identifier) @export))])
 (#eq? @_exports "module.exports"))
((assignment_expression left: (member_expression property: (_) @export.value) @_exports
   right: [(arrow_function) (function_expression !name) (class !name)])
 (#eq? @_exports "module.exports"))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @alias)
   right: (identifier) @export)
 (#any-of? @_exports "exports" "module.exports"))
((assignment_expression left: (member_expression) @_exports
   right: (object (pair key: (property_identifier) @export.module
     value: (call_expression function: (identifier) @_load
                             arguments: (arguments . (string) @source))) @from))
 (#eq? @_exports "module.exports") (#eq? @_load "require"))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @export.module)
   right: (call_expression function: (identifier) @_load
                           arguments: (arguments . (string) @source))) @from
 (#any-of? @_exports "exports" "module.exports") (#eq? @_load "require"))
