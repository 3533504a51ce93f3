; Names. Methods are apart from variables, and may share their names.

(identifier) @name
(type_identifier) @name.type
(field_access field: (identifier) @name.selected)
(field_access object: [(this) (super)] field: (identifier) @name.member)
(method_invocation name: (_) @name.free @call)
(method_reference "::" (identifier) @name.free @address)
(scoped_identifier (identifier) @name.free)
(scoped_type_identifier "." (type_identifier) @name.free)
(annotation name: (identifier) @name.type)
(marker_annotation name: (identifier) @name.type)
(element_value_pair key: (_) @name.free)
(record_pattern (identifier) @name.type)
(break_statement (identifier) @name.label)
(continue_statement (identifier) @name.label)
((type_identifier) @keyword (#eq? @keyword "var"))

[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(string_interpolation) @code

; Scopes. A record's components are members, so its scope is all of it.

[(class_declaration) (interface_declaration)] @scope
(record_declaration) @scope.open_class
[(class_body) (interface_body) (enum_body) (annotation_type_body)] @scope.open_class
(method_declaration body: (_)) @scope.function
(method_declaration !body) @scope.prototype
[(constructor_declaration) (compact_constructor_declaration) (lambda_expression)] @scope.function
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
 (switch_block) (switch_rule) (labeled_statement)] @scope

; Types and methods

(class_declaration name: (_) @name.type @definition.class) @extent
(record_declaration name: (_) @name.type @definition.class) @extent
(interface_declaration name: (_) @name.type @definition.interface) @extent
(annotation_type_declaration name: (_) @name.type @definition.interface) @extent
(enum_declaration name: (_) @name.type @definition.enum) @extent
(enum_constant name: (_) @definition.enumerator)
(type_parameter (type_identifier) @definition.type_parameter)
(method_declaration name: (_) @name.free @definition.function body: (_)) @extent
(method_declaration name: (_) @name.free @declaration.function !body) @extent
(annotation_type_element_declaration name: (_) @name.free @declaration.function)
(constructor_declaration name: (_) @name.free @definition.function) @extent
(compact_constructor_declaration name: (_) @name.free @definition.function) @extent

; Variables. A local is seen from its own name on.

(variable_declarator name: (identifier) @definition.variable @after)
(formal_parameter name: (identifier) @definition.argument)
(spread_parameter (variable_declarator name: (identifier) @definition.argument))
(inferred_parameters) @definition.argument
(lambda_expression parameters: (identifier) @definition.argument)
(record_declaration parameters: (_ [(formal_parameter name: (identifier) @definition.member)
  (spread_parameter (variable_declarator name: (identifier) @definition.member))]))
(enhanced_for_statement name: (identifier) @definition.local value: (_) @after)
(catch_formal_parameter name: (identifier) @definition.local)
(resource name: (identifier) @definition.local @after)
(instanceof_expression name: (identifier) @definition.local @after)
(type_pattern (identifier) @definition.local @after)
(record_pattern_component (identifier) @definition.local @after)
(labeled_statement (identifier) @name.label @definition.label)

; Uses

(argument_list) @use
(array_access index: (_) @use)
(assignment_expression left: (_) @update)
(assignment_expression left: (_) @write operator: "=")
(update_expression (_) @update)
(object_creation_expression type: [(type_identifier) @call
                                   (generic_type (type_identifier) @call)
                                   (scoped_type_identifier (type_identifier) @call .)
                                   (generic_type (scoped_type_identifier (type_identifier) @call .))])
