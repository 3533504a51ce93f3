((assignment_statement (variable_list . (identifier) @import.module .)
   (expression_list . (function_call name: (identifier) @_load
                                     arguments: (arguments . (string) @source)) .)) @from
 (#eq? @_load "require"))
([(dot_index_expression
    table: (function_call name: (identifier) @_load arguments: (arguments . (string) @source))
    field: (_) @import.member)
  (method_index_expression
    table: (function_call name: (identifier) @_load arguments: (arguments . (string) @source))
    method: (_) @import.member)] @from
 (#eq? @_load "require"))

; A file takes what it needs from a table: `local get = http.get`, also straight from require.
(chunk (variable_declaration (assignment_statement (variable_list . (identifier) @alias .)
  (expression_list . (dot_index_expression field: (_) @import) .))))

(chunk (return_statement (expression_list . [
  (identifier) @export.value
  (function_call arguments: (arguments . (identifier) @export.value))
  (table_constructor (field name: (identifier) @alias value: (identifier) @export))])))
((chunk (assignment_statement (variable_list . (dot_index_expression field: (_) @alias) .)
                              (expression_list . (identifier) @export .)))
 (#eq? @alias @export))
