/* Finds the definitions that a profile's sites are in. Where several fit, none is picked. */
#ifndef SEXTANT_OVERLAY_RESOLVE_H
#define SEXTANT_OVERLAY_RESOLVE_H

#include "overlay/draft.h"

/* A definition, or else a name. */
struct known_function {
    const char *name;
    const char *plain_name; /* unqualified; NULL unless some definition fits */
    const char *path;       /* NULL unless just one does */
    int64_t content;
    uint32_t definition, line, first_line, last_line;
    uint32_t candidates; /* how many fit, where several do */
    bool is_lambda;      /* of the definition, but counted apart */
};

struct resolved_site {
    uint32_t host;   /* the function that the symbol names */
    uint32_t holder; /* the one whose text holds the site's line, or NONE */
};

struct resolution {
    VECTOR(struct known_function) functions; /* not all are used */
    VECTOR(struct resolved_site) sites;      /* as in the samples */
    GStringChunk *strings;
};

/* `resolution` starts zeroed, and must be released whether or not this fails. */
bool resolve_sites(struct draft *draft, const struct samples *samples,
                   struct resolution *resolution, GError **error);
void resolution_release(struct resolution *resolution);

#endif
