/* Finds the definitions that a profile's sites are in. Where several fit, none is picked. */
#ifndef SEXTANT_MEASURE_IMPORT_ATTRIBUTION_H
#define SEXTANT_MEASURE_IMPORT_ATTRIBUTION_H

#include "measure/import/builder.h"

/* A definition, or else a name. */
struct known_function {
    const char *name;
    const char *plain_name;  /* unqualified; NULL unless some definition fits */
    const char *path;        /* NULL unless just one does, or the profile names its script */
    const char *search_name; /* for a frame that it fits; NULL where the frame's own name will do */
    uint32_t definition, line, first_line, last_line;
    uint32_t candidates; /* how many fit, where several do */
    bool is_lambda;      /* of the definition, but counted apart */
    bool is_jit;         /* some of its code was made by a JIT compiler */
    bool is_compiled;    /* its language is one that object files are made from */
};

struct resolved_site {
    uint32_t host;                   /* the function that the symbol names */
    uint32_t holder;                 /* the one whose text holds the site's line, or NONE */
    const struct indexed_file *file; /* the one that the line is in, or NULL; the matcher's */
};

struct attribution {
    VECTOR(struct known_function) functions; /* not all are used */
    VECTOR(struct resolved_site) sites;      /* as in the samples */
    GHashTable *stale; /* by path: why the profile's lines do not fit the file */
    GStringChunk *strings;
};

/* `attribution` starts zeroed, and must be released whether or not this fails. */
bool attribute_sites(struct import_builder *builder, const struct samples *samples,
                     struct attribution *attribution, GError **error);
void attribution_release(struct attribution *attribution);

#endif
