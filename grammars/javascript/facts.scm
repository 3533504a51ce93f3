; What JavaScript and TypeScript share.

; Names

[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @name
[(property_identifier) (private_property_identifier)] @name.member
(statement_identifier) @name.label
(member_expression object: [(identifier) (member_expression)]
                   property: (property_identifier) @name.selected)
(import_specifier name: (identifier) @name.free)
(export_specifier alias: (identifier) @name.free)

[(comment) (html_comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(template_substitution) @code

; Scopes

[(function_declaration) (function_expression) (generator_function_declaration)
 (generator_function) (arrow_function) (method_definition) (class_static_block)] @scope.function
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
(class_body) @scope.class

; Variables

(lexical_declaration (variable_declarator name: (_) @definition.variable))
((variable_declaration (variable_declarator name: (_) @definition.variable))
 (#set! owner "function") (#set! again "write"))
(for_in_statement left: (_) @write)
(for_in_statement kind: ["let" "const"] left: (_) @definition.variable)
((for_in_statement kind: "var" left: (_) @definition.variable)
 (#set! owner "function") (#set! again "write"))
(catch_clause parameter: (_) @definition.local)
(formal_parameters) @definition.argument
(arrow_function parameter: (_) @definition.argument)
(labeled_statement label: (_) @definition.label)

; Uses

[(arguments) (computed_property_name)] @use
(assignment_pattern right: (_) @use)
(object_assignment_pattern right: (_) @use)
(subscript_expression index: (_) @use)
(call_expression function: [(identifier) (member_expression) (subscript_expression)] @call)
(new_expression constructor: [(identifier) (member_expression)] @call)
(decorator [(identifier) (member_expression)] @call)
(assignment_expression left: [(identifier) (member_expression) (subscript_expression)
                              (parenthesized_expression)] @write)
(assignment_expression left: (array_pattern (_) @write))
(assignment_expression left: (object_pattern (_) @write))
(augmented_assignment_expression left: (_) @update)
(update_expression argument: (_) @update)
(pair key: (property_identifier) @write)

; A class has the members that its methods assign.
((assignment_expression left: (member_expression object: (this) property: (_) @definition.member))
 (#set! owner "class") (#set! again "write"))

; A CommonJS module defines the values that it makes for `exports`, but not those that it passes on.
((assignment_expression
   left: (member_expression object: (_) @_exports property: (_) @definition.variable)
   right: [(new_expression) (call_expression) (object) (array) (string) (template_string) (number)
           (regex) (true) (false) (binary_expression) (ternary_expression)] @_value)
 (#any-of? @_exports "exports" "module.exports") (#not-match? @_value "^require\\([^)]*\\)$")
 (#set! owner "file") (#set! again "write"))
((assignment_expression left: (member_expression) @_exports
   right: (object (pair key: (property_identifier) @definition.variable
     value: [(new_expression) (call_expression) (object) (array) (string) (template_string) (number)
             (regex) (true) (false) (binary_expression) (ternary_expression)] @_value)))
 (#eq? @_exports "module.exports") (#not-match? @_value "^require\\([^)]*\\)$")
 (#set! owner "file") (#set! again "write"))

; Functions and classes, which also take the name that they are assigned to.

(function_declaration name: (_) @definition.function) @extent
(generator_function_declaration name: (_) @definition.function) @extent
(function_expression name: (_) @name.free @definition.function) @extent
(generator_function name: (_) @name.free @definition.function) @extent
(method_definition
  name: [(property_identifier) (private_property_identifier)] @definition.function) @extent
(method_definition name: (string . (string_fragment) @name.free @definition.function .)) @extent
(class_declaration name: (_) @name @definition.class) @extent
(class name: (_) @name.free @definition.class) @extent

(variable_declarator name: (identifier) @definition.function
  value: [(function_expression) (arrow_function) (generator_function)]) @extent
(variable_declarator name: (identifier) @definition.class value: (class)) @extent
((assignment_expression left: (identifier) @definition.function
   right: [(function_expression) (arrow_function) (generator_function)]) @extent
 (#set! owner "file") (#set! again "write"))
(pair key: [(property_identifier) @definition.function
            (string . (string_fragment) @name.free @definition.function .)]
  value: [(function_expression) (arrow_function) (generator_function)]) @extent
(assignment_expression
  left: [(member_expression property: (_) @definition.function)
         (subscript_expression index: (string . (string_fragment) @name.free @definition.function .))]
  right: [(function_expression) (arrow_function) (generator_function)]) @extent
(assignment_expression left: (member_expression property: (_) @definition.class)
  right: (class)) @extent
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @qualifier property: (_) @_prototype)
    property: (_) @definition.function)
  right: [(function_expression) (arrow_function) (generator_function) (identifier)]
  (#eq? @_prototype "prototype")) @extent

; A function that repeats the name that it is given is defined once.
([(assignment_expression left: (member_expression property: (_) @_given)
                         right: (function_expression name: (_) @use))
  (pair key: (_) @_given value: (function_expression name: (_) @use))
  (variable_declarator name: (_) @_given value: (function_expression name: (_) @use))]
 (#eq? @_given @use))
; What a module exports under a name of its own is not inside `exports`.
([(assignment_expression left: (member_expression property: (_) @_given @definition.function)
                         right: (function_expression name: (_)))
  (assignment_expression left: (member_expression property: (_) @_given @definition.class)
                         right: (class name: (_)))]
 (#eq? @_given "exports"))
