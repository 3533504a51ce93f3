; Names. A bare word is a string, unless it could be a function's name.

((variable_name) @name (#match? @name "^[A-Za-z_]"))
((command argument: (word) @name.free) (#match? @name.free "^[A-Za-z_]\\w*$"))
; Beside a syntax error, the grammar takes a reserved word for a command.
((command_name (word) @name.free @call) (#match? @call "^[A-Za-z_][\\w:.+-]*$")
 (#not-any-of? @call "do" "done" "elif" "else" "esac" "fi" "then"))
(c_style_for_statement [(word) @name (binary_expression (word) @name)
                        (unary_expression (word) @name) (postfix_expression (word) @name)])
((subscript index: (word) @name) (#match? @name "^[A-Za-z_]\\w*$"))

(comment) @comment
[(word) (string) (raw_string) (ansi_c_string) (heredoc_body) (heredoc_start) (heredoc_end)
 (regex) (extglob_pattern)] @string
[(simple_expansion) (expansion) (command_substitution) (arithmetic_expansion)] @code

; Functions

(function_definition name: (word) @name.free @definition.function) @extent @scope.function

; A variable is the file's, from its first assignment, unless a function has made it local.

((variable_assignment name: [(variable_name) @definition.variable
                             (subscript name: (_) @definition.variable)])
 (#set! owner "file") (#set! again "write"))
((variable_assignment name: [(variable_name) @definition.variable
                             (subscript name: (_) @definition.variable)] "+=")
 (#set! owner "file") (#set! again "update"))
((for_statement variable: (_) @definition.variable) (#set! owner "file") (#set! again "write"))
((command name: (_) @_command argument: (word) @name @definition.variable)
 (#any-of? @_command "read" "mapfile" "readarray") (#match? @name "^[A-Za-z_]\\w*$")
 (#set! owner "file") (#set! again "write"))
((command name: (_) @_command . argument: (_) @_option . argument: (word) @name @definition.variable)
 (#eq? @_command "printf") (#eq? @_option "-v") (#match? @name "^[A-Za-z_]\\w*$")
 (#set! owner "file") (#set! again "write"))
((command name: (_) @_command . argument: (_) . argument: (word) @name @definition.variable)
 (#eq? @_command "getopts") (#match? @name "^[A-Za-z_]\\w*$")
 (#set! owner "file") (#set! again "write"))
((declaration_command . ["local" "declare" "typeset"]
   [(variable_name) @definition.variable @after
    (variable_assignment name: (variable_name) @definition.variable) @after])
 (#set! again "write"))
((declaration_command . ["declare" "typeset"] . (word) @_option
   [(variable_name) @definition.variable
    (variable_assignment name: (variable_name) @definition.variable)])
 (#match? @_option "^-\\w*g") (#set! owner "file") (#set! again "write"))

; An assignment before a command holds only for that.
(command (variable_assignment name: (_) @write))
(postfix_expression [(variable_name) (word)] @update)
(unary_expression ["++" "--"] [(variable_name) (word)] @update)
(binary_expression left: (variable_name) @write operator: "=")
(binary_expression left: (variable_name) @update operator: ["+=" "-=" "*=" "/=" "|=" "&="])
