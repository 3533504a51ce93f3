; Names

[(identifier) (shorthand_field_identifier) (metavariable)] @name
(type_identifier) @name.type
(field_identifier) @name.member
(lifetime) @keyword
(label (identifier) @name.label)
(scoped_identifier name: (identifier) @name.selected)
(scoped_identifier path: (identifier) @name.type)
(scoped_type_identifier path: (identifier) @name.type)
(scoped_type_identifier name: (_) @name.free)
(attribute (identifier) @name.free)
(use_list (identifier) @name.free)
((scoped_identifier path: (identifier) @qualifier name: (identifier) @name.selected)
 (#match? @qualifier "^(?!Self$)[A-Z]\\w*[a-z]"))
([(identifier) (type_identifier)] @keyword (#any-of? @keyword "Self" "_"))

[(line_comment) (block_comment) (shebang)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string

; A macro's arguments are only tokens. A format string names its values.
; An anchor looks past punctuation, unless it follows _, which is slow to match.
((token_tree (identifier) @keyword) (#any-of? @keyword "else" "in" "ref" "move" "dyn" "extern"))
((token_tree "." @_word . (identifier) @name.member)
 (#adjacent? @_word @name.member))
((token_tree "::" @_word . (identifier) @name.selected)
 (#adjacent? @_word @name.selected))
(token_tree _ @call . (token_tree . "("))
(token_tree (identifier) @name.free @call . "!" . (token_tree))
((macro_invocation macro: (_) @_macro (token_tree (string_literal) @_format))
 (#match? @_macro "(print(ln)?|write(ln)?|format(_args)?|panic|unreachable|todo|unimplemented|assert\\w*|error|warn|info|debug|trace|bail|anyhow|ensure)$")
 (#names! @_format "(?:\\{\\{|\\\\u\\{)(*SKIP)(*FAIL)|\\{([A-Za-z_]\\w*)[:}]"))

; Scopes

[(function_item) (closure_expression) (macro_rule)] @scope.function
(function_signature_item) @scope.prototype
(function_type) @scope.prototype
[(block) (match_arm) (if_expression) (while_expression) (for_expression) (loop_expression)
 (impl_item) (trait_item) (struct_item) (enum_item) (union_item) (type_item)] @scope
(impl_item body: (_) @scope.class)
(trait_item body: (_) @scope.class)
(enum_variant_list) @scope.class
(mod_item body: (_) @scope.module)
(if_expression alternative: (_) @outside)

; Items

(function_item name: (identifier) @definition.function) @extent
(function_signature_item name: (identifier) @declaration.function) @extent
(struct_item name: (_) @definition.struct) @extent
(union_item name: (_) @definition.union) @extent
(enum_item name: (_) @definition.enum) @extent
(trait_item name: (_) @definition.trait) @extent
(type_item name: (_) @definition.typedef) @extent
(associated_type name: (_) @declaration.typedef)
(mod_item name: (_) @name.type @definition.namespace) @extent
(macro_definition name: (_) @name.free @definition.macro) @extent
(enum_variant name: (_) @definition.enumerator)
(field_declaration name: (_) @definition.member)
(const_item name: (_) @definition.variable)
(static_item name: (_) @definition.variable)
(impl_item type: [(type_identifier) @container
                  (generic_type type: [(type_identifier) @container
                                       (scoped_type_identifier name: (_) @container)])
                  (scoped_type_identifier name: (_) @container)
                  (dynamic_type trait: (type_identifier) @container)
                  (reference_type type: [(type_identifier) @container
                                         (generic_type type: (type_identifier) @container)])]) @extent

; Items that are handed to a macro.
((token_tree "fn" @_word . (identifier) @name.free @definition.function)
 (#adjacent? @_word @definition.function))
((token_tree "struct" @_word . (identifier) @name.type @definition.struct)
 (#adjacent? @_word @definition.struct))
((token_tree "enum" @_word . (identifier) @name.type @definition.enum)
 (#adjacent? @_word @definition.enum))
((token_tree "trait" @_word . (identifier) @name.type @definition.trait)
 (#adjacent? @_word @definition.trait))
((token_tree "type" @_word . (identifier) @name.type @definition.typedef)
 (#adjacent? @_word @definition.typedef))
((token_tree "mod" @_word . (identifier) @name.type @definition.namespace)
 (#adjacent? @_word @definition.namespace))
((token_tree ["const" "static"] @_word . (identifier) @definition.variable . ":")
 (#adjacent? @_word @definition.variable))

; Bindings. A let is seen only after its end, so it may read the name that it shadows.

(type_parameter name: (_) @definition.type_parameter)
(const_parameter name: (_) @definition.argument)
(token_binding_pattern name: (_) @definition.argument)
(closure_parameters) @definition.argument
(parameter pattern: (_) @definition.argument)
(let_declaration pattern: (_) @definition.local) @after
(let_condition pattern: (_) @definition.local) @after
(for_expression pattern: (_) @definition.local value: (_) @after)
(match_pattern) @definition.local
([(loop_expression (label (identifier) @definition.label))
  (while_expression (label (identifier) @definition.label))
  (for_expression (label (identifier) @definition.label))
  (block (label (identifier) @definition.label))])

; What a pattern only names. Constants and variants are told by their capital.
[(scoped_identifier) (range_pattern)] @use
(parameter type: (_) @use)
(match_pattern condition: (_) @use)
(tuple_struct_pattern type: (identifier) @use)
([(match_pattern (identifier) @use) (tuple_pattern (identifier) @use)
  (tuple_struct_pattern (identifier) @use) (or_pattern (identifier) @use)
  (slice_pattern (identifier) @use) (reference_pattern (identifier) @use)
  (captured_pattern (identifier) @use) (field_pattern pattern: (identifier) @use)
  (let_condition pattern: (identifier) @use) (let_declaration pattern: (identifier) @use)]
 (#match? @use "^[A-Z]"))

; Uses

[(arguments) (type_arguments) (token_tree)] @use
(index_expression (_) @use .)
(call_expression function: [(identifier) (field_expression) (scoped_identifier)] @call)
(generic_function function: (_) @call)
(macro_invocation macro: (identifier) @name.free)
(macro_invocation macro: (_) @call)
(assignment_expression left: (_) @write)
(compound_assignment_expr left: (_) @update)
(reference_expression value: [(identifier) (field_expression) (index_expression)] @address)
(field_initializer field: (_) @write)
