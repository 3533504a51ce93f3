(package_clause (package_identifier) @package)
(import_spec path: (_) @source) @from
(import_spec !name path: (_) @import.module)
(import_spec name: [(package_identifier) @import.module (dot) @import.all])

; cgo gives C a function that has //export above it.
(source_file (comment) @_export . (function_declaration name: (_) @foreign)
 (#match? @_export "^//export "))
