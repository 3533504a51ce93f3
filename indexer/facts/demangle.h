/* The names that linkers, profilers and coverage tools give to functions. */
#ifndef SEXTANT_RESOLVE_DEMANGLE_H
#define SEXTANT_RESOLVE_DEMANGLE_H

#include "facts/typed_name.h"

/* As c++filt prints it; a copy of `symbol` if that is not mangled. The caller frees the result. */
char *demangle(const char *symbol);

/* Whether `text` is mangled, has the types of its parameters, or ends in a suffix such as `.cold`,
 * `.isra.0` or `@plt`. */
bool is_linker_symbol(const char *text);

/* What a symbol tells of the definition that it was compiled from. */
struct linker_symbol {
    struct typed_name name; /* without anonymous namespaces; for a lambda, the function around it */
    char *parameters;       /* "int, char const*"; NULL where the symbol does not tell */
    bool is_const;
    bool is_lambda;
};

/* Takes a mangled, a demangled or a plain name. The caller releases the result. */
struct linker_symbol linker_symbol_parse(const char *text);
void linker_symbol_release(struct linker_symbol *symbol);

#endif
