/* The symbols of languages whose modules are folders and files, not scopes in the text:
 *
 *     example.com/shop/store.(*Table).Grow.func1      Go
 *     shop/Cart$Item.total                            Java
 *     <calc::lexer::Lexer as Iterator>::next::h1f…    Rust */
#ifndef SEXTANT_RESOLVE_COMPILED_MODULE_SYMBOL_H
#define SEXTANT_RESOLVE_COMPILED_MODULE_SYMBOL_H

#include "resolve/compiled/compiled.h"

/* Fills `symbol`, whose qualifier then starts with the modules, and tells whether it is spelt as
 * Rust's are. False if `text` names no module. */
bool module_symbol_parse(const char *text, struct linker_symbol *symbol, bool *is_rust);

/* As symbol_fit, where the modules must also fit the place of the loaded file. */
enum symbol_fit module_symbol_fit(const struct linker_symbol *symbol, bool is_rust,
                                  struct source *source, const struct hit *hit);

#endif
