/* Finds the definitions that a profile's sites are in. Where several fit, none is picked. */
#ifndef SEXTANT_MEASURE_IMPORT_ATTRIBUTION_H
#define SEXTANT_MEASURE_IMPORT_ATTRIBUTION_H

#include "measure/import/builder.h"
#include "measure/import/known_functions.h"

struct resolved_site {
    uint32_t function;               /* the one that the symbol names */
    uint32_t enclosing;              /* of the site's line, or NONE; another if inlined */
    const struct indexed_file *file; /* the one that the line is in, or NULL; the matcher's */
};

struct attribution {
    struct known_functions functions;   /* not all are used */
    VECTOR(struct resolved_site) sites; /* as in the samples */
    GHashTable *stale;                  /* by path: why the profile's lines do not fit the file */
};

/* `attribution` starts zeroed, and must be released whether or not this fails. */
bool attribute_sites(struct import_builder *builder, const struct samples *samples,
                     struct attribution *attribution, GError **error);
void attribution_release(struct attribution *attribution);

#endif
