; Names

(identifier) @name
(dot_index_expression field: (_) @name.selected)
(method_index_expression method: (_) @name.selected)
((dot_index_expression table: (identifier) @_self field: (_) @name.member) (#eq? @_self "self"))
(field name: (identifier) @name.member)
(label_statement (identifier) @name.label @definition.label)
(goto_statement (identifier) @name.label)
(attribute (identifier) @keyword)

[(comment) (hash_bang_line)] @comment
(string) @string

; Scopes. The condition after `until` sees the locals of its loop.

[(function_declaration) (function_definition)] @scope.function
[(do_statement) (while_statement) (repeat_statement) (for_statement) (elseif_statement)
 (else_statement)] @scope
(if_statement consequence: (_) @scope)

; Uses

(arguments) @use
(bracket_index_expression field: (_) @use)
(function_call name: [(identifier) (dot_index_expression) (method_index_expression)
                      (bracket_index_expression)] @call)
(variable_list [(dot_index_expression) (bracket_index_expression)] @write)
(field name: (identifier) @write)

; Variables. A file's first assignment to a name that is not local defines a global.

((variable_list name: (identifier) @definition.variable) (#set! owner "file") (#set! again "write"))
(variable_declaration
  [(variable_list name: (identifier) @definition.variable)
   (assignment_statement (variable_list name: (identifier) @definition.variable))]) @after
(for_generic_clause (variable_list name: (identifier) @definition.local)) @after
(for_numeric_clause name: (_) @definition.local) @after
(parameters) @definition.argument

; Members: the fields that a file's top level gives to a table, and the first `self.x =`.

((variable_list (dot_index_expression table: (identifier) @_self field: (_) @definition.member))
 (#eq? @_self "self") (#set! owner "file") (#set! again "write"))
(chunk (assignment_statement (variable_list (dot_index_expression
  table: [(identifier) @qualifier (dot_index_expression field: (_) @qualifier)]
  field: (_) @definition.member))))
(chunk (assignment_statement
  (variable_list . [(identifier) @qualifier (dot_index_expression field: (_) @qualifier)])
  (expression_list . (table_constructor (field name: (identifier) @definition.member) @_field))))
(chunk (variable_declaration (assignment_statement
  (variable_list . (identifier) @qualifier)
  (expression_list . (table_constructor (field name: (identifier) @definition.member) @_field)))))
(chunk (return_statement
  (expression_list . (table_constructor (field name: (identifier) @definition.member) @_field))))

; `M.grow = grow` only exports what is defined elsewhere.
([(assignment_statement (variable_list . (dot_index_expression table: (_) @use field: (_) @write) .)
                        (expression_list . (identifier) @_value .))
  (field name: (identifier) @write value: (identifier) @_value)]
 (#eq? @write @_value))

; Functions, which also take the name that they are assigned to.

((function_declaration name: (identifier) @definition.function) @extent (#set! owner "file"))
(function_declaration "local" name: (identifier) @definition.function) @extent
(function_declaration name: (_
  table: [(identifier) @qualifier (dot_index_expression field: (_) @qualifier)]
  (identifier) @definition.function .)) @extent

((assignment_statement (variable_list . (identifier) @definition.function)
                       (expression_list . (function_definition))) @extent
 (#set! owner "file"))
(variable_declaration (assignment_statement (variable_list . (identifier) @definition.function)
                                            (expression_list . (function_definition)))) @extent
(assignment_statement
  (variable_list . [(dot_index_expression field: (_) @definition.function)
                    (bracket_index_expression
                      field: (string content: (_) @name.free @definition.function))])
  (expression_list . (function_definition))) @extent
((assignment_statement
   (variable_list . (dot_index_expression
     table: [(identifier) @qualifier (dot_index_expression field: (_) @qualifier)]
     field: (_) @definition.function))
   (expression_list . (function_definition))) @extent
 (#not-eq? @qualifier "self"))
(field name: [(identifier) @definition.function
              (string content: (_) @name.free @definition.function)]
       value: (function_definition)) @extent
(assignment_statement
  (variable_list . [(identifier) @qualifier (dot_index_expression field: (_) @qualifier)])
  (expression_list . (table_constructor
    (field name: (identifier) @definition.function value: (function_definition)) @extent)))

; In `[key] = value`, the key is an expression.
(field "[" name: (identifier) @name @use)

; The grammar is given `=` for LuaJIT's `+=` and its like.
((assignment_statement (variable_list . (_) @update .)) @_statement
 (#match? @_statement "^([\\w.]|\\[[^]]*\\])++\\s*[-+*/%&|~<>]+=|^[^=\\n]*\\.\\.="))
