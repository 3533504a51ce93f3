(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier) @import .)
(import_declaration [(identifier) (scoped_identifier)] @source (asterisk) @import.all) @from

(superclass [(type_identifier) @base (scoped_type_identifier) @base
             (generic_type [(type_identifier) (scoped_type_identifier)] @base)])
(super_interfaces (type_list [(type_identifier) @base (scoped_type_identifier) @base
                              (generic_type [(type_identifier) (scoped_type_identifier)] @base)]))
(extends_interfaces (type_list [(type_identifier) @base (scoped_type_identifier) @base
                                (generic_type [(type_identifier) (scoped_type_identifier)] @base)]))

(method_declaration (modifiers "native") name: (_) @foreign)
