; Names

(identifier) @name
(type_identifier) @name.type
(field_identifier) @name.selected
(package_identifier) @name.free
(label_name) @name.label
(qualified_type name: (_) @name.free)
((identifier) @keyword (#eq? @keyword "_"))

; A key is a field, unless the literal is plainly a map or an array.
(keyed_element key: (literal_element (identifier) @name.member @write))
(composite_literal type: [(map_type) (array_type) (slice_type) (implicit_length_array_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier) @name @use))))

(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string

; Scopes. A function's body is the scope of its parameters, so := there assigns to them.

[(function_declaration) (method_declaration) (func_literal)] @scope.function
[(function_type) (method_elem)] @scope.prototype
[(if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case) (type_spec) (type_alias)] @scope
(statement_list (block) @scope)
(labeled_statement (block) @scope)
(if_statement (block) @scope)
(for_statement (block) @scope)

; Definitions

(package_clause (package_identifier) @declaration.namespace)
(function_declaration name: (_) @definition.function) @extent
(function_declaration name: (_) @declaration.function !body) @extent
(method_declaration name: (_) @definition.function) @extent
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @qualifier
    (generic_type type: (_) @qualifier)
    (pointer_type [(type_identifier) @qualifier (generic_type type: (_) @qualifier)])]))
  name: (_) @definition.function) @extent
(method_elem name: (_) @declaration.function) @extent
(type_alias name: (_) @definition.typedef) @extent
(type_spec name: (_) @definition.typedef) @extent
(type_spec name: (_) @definition.struct type: (struct_type)) @extent
(type_spec name: (_) @definition.interface type: (interface_type)) @extent
(field_declaration name: (_) @definition.member)
(type_parameter_declaration (identifier) @name.type @definition.type_parameter)
(parameter_declaration (identifier) @definition.argument)
(variadic_parameter_declaration name: (_) @definition.argument)
((labeled_statement label: (_) @definition.label) (#set! owner "function"))

(var_spec (identifier) @definition.variable) @after
(const_spec (identifier) @definition.variable) @after
(source_file (var_declaration (var_spec . name: (_) @definition.function
  . value: (expression_list . (func_literal) .)) @extent))
((short_var_declaration left: (_) @definition.local) @after (#set! again "write"))
(range_clause left: (_) @definition.local ":=") @after
(receive_statement left: (_) @definition.local ":=") @after
(type_switch_statement alias: (_) @definition.local value: (_) @after)

; Uses

(argument_list) @use
(index_expression index: (_) @use)
(call_expression function: [(identifier) (selector_expression) (index_expression)] @call)
; The grammar takes f[T](x) for a conversion, which it seldom is.
(type_conversion_expression type: (generic_type type: [(type_identifier) @name @call
                                                       (qualified_type name: (_) @call)]))
(assignment_statement left: (expression_list (_) @update))
(assignment_statement left: (expression_list (_) @write) operator: "=")
(range_clause left: (expression_list (_) @write) "=")
(receive_statement left: (expression_list (_) @write) "=")
(inc_statement (_) @update)
(dec_statement (_) @update)
(unary_expression operator: "&"
  operand: [(identifier) (selector_expression) (index_expression)] @address)
