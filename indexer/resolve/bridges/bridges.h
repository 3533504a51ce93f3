/* Symbols that one language declares and another defines. Private to resolve/.
 *
 * Names that are only spelt alike are not joined: each bridge is a rule of a linker or a runtime.
 * The rules of c/resolver.h on failure and on memory hold here too. */
#ifndef SEXTANT_RESOLVE_BRIDGES_BRIDGES_H
#define SEXTANT_RESOLVE_BRIDGES_BRIDGES_H

#include "resolve/modules/modules.h"

/* ---- linking.c */

/* As definitions_of, in any language. */
struct declarations linked_definitions(struct resolver *resolver, struct declaration *declaration);

/* What other languages declare for a definition, under its name or another. */
struct declarations linked_declarations(struct resolver *resolver, struct declaration *definition);

/* What assembly means by `_name`, where it has no symbol of just that spelling. */
struct declarations underscored_symbols(struct resolver *resolver, const char *name);

/* How other languages spell a name of C that they only use: "_exit" in assembly, "struct_stat" in
 * Go. Interned; NULL if no file of theirs has that word. */
const char *linked_spelling(struct resolver *resolver, struct declaration *declaration);

/* The set of the families that share symbols with C by their plain names. */
uint64_t linked_languages(void);

/* ---- jni.c */

/* The functions that implement a native method, and the methods that a function implements. */
struct declarations jni_functions(struct resolver *resolver, struct declaration *method);
struct declarations jni_methods(struct resolver *resolver, struct declaration *function);

/* The native methods of a name, and the functions of a name that may implement some. Where there
 * are none, these read no file. */
struct declarations jni_methods_named(struct resolver *resolver, const char *name);
struct declarations jni_functions_named(struct resolver *resolver, const char *name);

#endif
