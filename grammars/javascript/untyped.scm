; What TypeScript's grammar calls otherwise, or lacks.

(using_declaration (variable_declarator name: (_) @definition.variable))
((field_definition
   property: [(property_identifier) (private_property_identifier)] @definition.member))
(field_definition property: [(property_identifier) (private_property_identifier)] @definition.function
  value: [(function_expression) (arrow_function) (generator_function)]) @extent
(class_heritage [(identifier) (member_expression)] @base)
