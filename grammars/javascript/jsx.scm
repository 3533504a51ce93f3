; An element in lower case is the browser's; any other calls a component.

(jsx_text) @string
(jsx_attribute (property_identifier) @write)
(jsx_opening_element name: (_) @call)
(jsx_self_closing_element name: (_) @call)
([(jsx_opening_element name: (identifier) @keyword)
  (jsx_closing_element name: (identifier) @keyword)
  (jsx_self_closing_element name: (identifier) @keyword)]
 (#match? @keyword "^[a-z]"))
