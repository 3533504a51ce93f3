(use_declaration argument: [(identifier) (scoped_identifier)] @import)
(use_list [(identifier) (scoped_identifier)] @import)
(use_list (self) @import.module)
(use_as_clause path: (_) @import alias: (_) @alias)
(scoped_use_list path: (_) @source) @from
(use_wildcard (_) @source "*" @import.all) @from
(use_wildcard . "*" @import.all)
(extern_crate_declaration name: (_) @import alias: (_) @alias)

(foreign_mod_item body: (_ [(function_signature_item name: (_) @foreign)
                            (static_item name: (_) @foreign)]))
((attribute_item) @_attribute . (attribute_item)* .
 [(function_item name: (_) @foreign) (static_item name: (_) @foreign)]
 (#match? @_attribute "\\bno_mangle\\b"))
