/* The conditional blocks and the scopes of a build file, as its reader meets their ends. Private to
 * the scanner. */
#ifndef SEXTANT_EXTRACT_BUILDFILES_NESTING_H
#define SEXTANT_EXTRACT_BUILDFILES_NESTING_H

#include "facts/analysis.h"

#define NESTING_DEPTH_MAX 256

struct scope_mark {
    uint32_t occurrence; /* the first one after the mark */
    bool opens;
};

/* Zero, but for `analysis`, starts a file. */
struct nesting {
    struct analysis *analysis;
    u32_vector open_arms; /* outermost first; NONE for one that is too deep */
    VECTOR(struct scope_mark) scope_marks;
};

/* Starts a conditional block at `start`, or the next arm of the innermost one, whose last arm ends
 * at `end`. An empty `test` is none. An arm or an end with no block is ignored. */
void nesting_if(struct nesting *nesting, const char *start, struct slice test);
void nesting_else(struct nesting *nesting, const char *end, const char *start, struct slice test);
void nesting_endif(struct nesting *nesting, const char *end);

/* Gives the innermost open arm its test. */
void nesting_set_test(struct nesting *nesting, struct slice test);

/* Arguments and locals that are defined in a scope are bound to their uses by nesting_finish. A
 * local that is defined again is written to instead. */
void nesting_open_scope(struct nesting *nesting);
void nesting_close_scope(struct nesting *nesting);

/* Ends what is still open, and frees what `nesting` holds. */
void nesting_finish(struct nesting *nesting);

#endif
