/* Symbols that one language declares and another defines. Private to resolve/.
 *
 * Names that are only spelt alike are not joined: each bridge is a rule of a linker or a runtime.
 * The rules of core/resolver.h on failure and on memory hold here too. */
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

/* How another language spells a name that it only uses: "_exit" in assembly, "struct_stat" in Go,
 * "CONFIG_NET_MODULE" in C. Interned; NULL if no file of that language has the word. */
const char *linked_spelling(struct resolver *resolver, struct declaration *declaration);

/* The set of the families that share symbols with C by their plain names. */
uint64_t linked_languages(void);

/* ---- builds.c */

/* The `config` entries of CONFIG_NET, by that name or as CONFIG_NET_MODULE. */
struct declarations option_entries(struct resolver *resolver, const char *name);

/* The drivers that match a compatible string; failing those, its bindings. */
struct meaning meaning_of_compatible(struct resolver *resolver, const char *name);

/* Of a macro or a label, in the file that the question is about. */
struct meaning meaning_in_device_tree(struct resolver *resolver, const char *name,
                                      const struct hit *hit);

/* The set of the families that may use it by the rules above. */
uint64_t build_languages_of(const struct declaration *declaration);

/* The functions and macros of CMake that `name` calls in another letter case. */
struct declarations cmake_commands_named(struct resolver *resolver, const char *name);

/* ---- generators.c */

/* Of a rule, token, label or the like, in the file that the question is about. Finds nothing for a
 * name of C. */
struct meaning meaning_in_generator(struct resolver *resolver, const char *name,
                                    const struct hit *hit);

/* Whether an offset in a file of DynASM is in a line of assembly, and not of C. */
bool is_in_assembly(struct source *source, uint32_t offset);

/* Whether a symbol that ends in such a label of DynASM's must be that label. It may end in one word
 * by chance, as `do_exit` does. */
bool label_is_distinctive(const char *label);

/* From `lj_vm_call` to DynASM's `->vm_call:`, and back to what C declares with such a prefix. */
struct declarations labels_behind_prefix(struct resolver *resolver, const char *symbol);
struct declarations declared_with_prefix(struct resolver *resolver, struct declaration *label);

/* For references, the labels of a name; else the declarations of a name that only labels define. */
struct declarations labels_known_as(struct resolver *resolver, const char *name,
                                    bool wants_references);

/* ---- jni.c */

/* The functions that implement a native method, and the methods that a function implements. */
struct declarations jni_functions(struct resolver *resolver, struct declaration *method);
struct declarations jni_methods(struct resolver *resolver, struct declaration *function);

/* The native methods of a name, and the functions of a name that may implement some. Where there
 * are none, these read no file. */
struct declarations jni_methods_named(struct resolver *resolver, const char *name);
struct declarations jni_functions_named(struct resolver *resolver, const char *name);

#endif
