/* Whether a symbol may have been compiled from a definition, as far as one file's text shows. */
#ifndef SEXTANT_RESOLVE_SYMBOL_FIT_H
#define SEXTANT_RESOLVE_SYMBOL_FIT_H

#include "facts/demangle.h"
#include "snapshot/source.h"

enum symbol_fit {
    FIT_NONE,
    FIT_PARTLY, /* the source leaves namespaces out: `using namespace`, or a macro, supplies them */
    FIT_EXACTLY,
};

/* `hit` defines or declares the symbol's unqualified name. Overloads are told apart by their
 * number of parameters, their built-in types and `const`; a typedef fits any type. */
enum symbol_fit symbol_fit(const struct linker_symbol *symbol, struct source *source,
                           const struct hit *hit);

#endif
