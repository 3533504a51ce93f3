; `import a.b` binds a, and `import a.b as c` binds c to a.b.
(import_statement name: (dotted_name . (identifier) @from @source @import.module))
(import_statement name: (aliased_import name: (_) @source) @from)
(import_statement name: (aliased_import alias: (_) @import.module))

(import_from_statement module_name: (_) @source) @from
(import_from_statement name: (dotted_name) @import)
(import_from_statement name: (aliased_import name: (_) @import alias: (_) @alias))
(wildcard_import) @import.all

(class_definition superclasses: (argument_list
  [(identifier) @base (attribute) @base (subscript value: [(identifier) (attribute)] @base)]))
