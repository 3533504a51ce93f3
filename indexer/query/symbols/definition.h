/* What a list of definitions says of each, beside its name and kind. `definition` is in `source`.
 * The caller frees each result. */
#ifndef SEXTANT_QUERY_SYMBOLS_DEFINITION_H
#define SEXTANT_QUERY_SYMBOLS_DEFINITION_H

#include "snapshot/source.h"

/* The qualified name of the function, type or namespace that it belongs to; or NULL. */
char *definition_container(struct source *source, const struct hit *definition);

/* The parameters of a function or macro as they are written, "(int a, int b)", with single blanks;
 * NULL if none follow its name, or if they are longer than 1,000 bytes. */
char *definition_parameters(struct source *source, const struct hit *definition);

#endif
