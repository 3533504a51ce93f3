; Names

(identifier) @name
(attribute attribute: (identifier) @name.selected)
(member_type (identifier) @name.selected)
(keyword_argument name: (identifier) @name.free)
(dotted_name (identifier) @name.free)
(aliased_import alias: (identifier) @name.free)

(comment) @comment
(string) @string
(interpolation expression: (_) @code)
(format_expression expression: (_) @code)

; Scopes. Type parameters have one of their own, around what they belong to.

(class_definition type_parameters: (_)) @scope
(type_alias_statement) @scope
(class_definition body: (_) @scope.class)
(function_definition type_parameters: (_) @outside) @scope
[(function_definition) (lambda)] @scope.function
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

; These are evaluated before their scope is entered.
(default_parameter value: (_) @outside)
(typed_default_parameter type: (_) @outside value: (_) @outside)
(typed_parameter type: (_) @outside)
(function_definition return_type: (_) @outside)
(list_comprehension body: (_) . (for_in_clause right: (_) @outside))
(set_comprehension body: (_) . (for_in_clause right: (_) @outside))
(dictionary_comprehension body: (_) . (for_in_clause right: (_) @outside))
(generator_expression body: (_) . (for_in_clause right: (_) @outside))

((global_statement) @outer (#set! owner "file"))
(nonlocal_statement) @outer

; Definitions. A scope's first assignment to a name defines it, and the others write it.

(function_definition name: (identifier) @definition.function) @extent
(class_definition name: (identifier) @definition.class) @extent
(type_alias_statement left: (type [(identifier) @definition.typedef
                                   (generic_type (identifier) @definition.typedef)])) @extent
([(function_definition type_parameters: (_) @definition.type_parameter)
  (class_definition type_parameters: (_) @definition.type_parameter)
  (type_alias_statement left: (type (generic_type (type_parameter) @definition.type_parameter)))])
(constrained_type (type) @use .)
[(parameters) (lambda_parameters)] @definition.argument

((assignment left: (_) @definition.variable) (#set! again "write"))
((augmented_assignment left: (identifier) @definition.variable) (#set! again "update"))
((for_statement left: (_) @definition.variable) (#set! again "write"))
((for_in_clause left: (_) @definition.variable) (#set! again "write"))
((as_pattern alias: (_) @definition.variable) (#set! again "write"))
((named_expression name: (_) @definition.variable) (#set! owner "function") (#set! again "write"))

(module (expression_statement
  (assignment left: (identifier) @definition.function right: (lambda)) @extent))
(class_definition body: (block (expression_statement
  (assignment left: (identifier) @definition.function right: (lambda)) @extent)))

; In a case, a lone name captures.
((case_clause (case_pattern) @definition.variable) (#set! again "write"))
(case_pattern (dotted_name . (identifier) @name .))
(keyword_pattern (dotted_name . (identifier) @name .))
(union_pattern (dotted_name . (identifier) @name .))
(keyword_pattern . (identifier) @name.member)

; Uses

(argument_list) @use
(subscript subscript: (_) @use)
(call function: [(identifier) (attribute) (subscript)] @call)
(decorator [(identifier) (attribute)] @call)
(augmented_assignment left: [(attribute) (subscript)] @update)
(assignment left: [(attribute) (subscript)] @write)
(for_statement left: [(attribute) (subscript)] @write)
(pattern_list [(attribute) (subscript)] @write)
(tuple_pattern [(attribute) (subscript)] @write)
(list_pattern [(attribute) (subscript)] @write)
(list_splat_pattern [(attribute) (subscript)] @write)
(as_pattern_target [(attribute) (subscript)] @write)
(as_pattern_target (tuple [(attribute) (subscript)] @write))

; A class has the members that its methods assign.
((assignment left: (attribute object: (identifier) @_self attribute: (_) @definition.member))
 (#any-of? @_self "self" "cls") (#set! owner "class") (#set! again "write"))
([(pattern_list (attribute object: (identifier) @_self attribute: (_) @definition.member))
  (tuple_pattern (attribute object: (identifier) @_self attribute: (_) @definition.member))]
 (#any-of? @_self "self" "cls") (#set! owner "class") (#set! again "write"))
