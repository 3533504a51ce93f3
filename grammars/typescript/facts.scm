; What TypeScript adds to JavaScript.

(type_identifier) @name.type
(nested_type_identifier name: (_) @name.free)
(class_declaration name: (_) @name)
(class name: (_) @name.free)
(template_literal_type) @string
(template_type) @code

; Scopes

[(function_signature) (method_signature) (abstract_method_signature) (call_signature)
 (construct_signature) (function_type) (constructor_type)] @scope.prototype
[(class_declaration) (abstract_class_declaration) (class) (interface_declaration)
 (type_alias_declaration) (conditional_type) (index_signature)] @scope
[(interface_body) (object_type)] @scope.class
(enum_body) @scope.open_class
(internal_module body: (_) @scope.module)
(module body: (_) @scope.module)
(ambient_declaration (statement_block) @scope.module)

; Uses

[(type_annotation) (type_arguments)] @use
(required_parameter decorator: (_) @use)
(required_parameter value: (_) @use)
(optional_parameter value: (_) @use)
(call_expression function: (non_null_expression) @call)
(assignment_expression left: (non_null_expression) @write)

; Definitions

(abstract_class_declaration name: (_) @name @definition.class) @extent
(interface_declaration name: (_) @definition.interface) @extent
(type_alias_declaration name: (_) @definition.typedef) @extent
(enum_declaration name: (_) @definition.enum) @extent
(enum_body name: (property_identifier) @name @definition.enumerator)
(enum_assignment name: (property_identifier) @name @definition.enumerator)
(internal_module name: [(identifier) @definition.namespace
                        (nested_identifier property: (_) @definition.namespace)]) @extent
(module name: [(identifier) @definition.namespace
               (nested_identifier property: (_) @definition.namespace)]) @extent
(type_parameter name: (_) @definition.type_parameter)
(mapped_type_clause name: (_) @definition.type_parameter)
(infer_type . (type_identifier) @definition.type_parameter)
(index_signature name: (_) @definition.argument)
(tuple_type [(required_parameter name: (identifier) @name.free)
             (optional_parameter name: (identifier) @name.free)])

(function_signature name: (_) @declaration.function) @extent
(method_signature
  name: [(property_identifier) (private_property_identifier)] @declaration.function) @extent
(abstract_method_signature
  name: [(property_identifier) (private_property_identifier)] @declaration.function) @extent
(property_signature name: (property_identifier) @definition.member)
(public_field_definition
  name: [(property_identifier) (private_property_identifier)] @definition.member)
; A constructor's `private size` is a property too, and as that it is used far more widely.
([(required_parameter [(accessibility_modifier) "readonly"]
                      pattern: (identifier) @name.member @definition.member)
  (optional_parameter [(accessibility_modifier) "readonly"]
                      pattern: (identifier) @name.member @definition.member)]
 (#set! owner "class"))
(public_field_definition
  name: [(property_identifier) (private_property_identifier)] @definition.function
  value: [(function_expression) (arrow_function) (generator_function)]) @extent
