/* Follows some pieces of a macro's use through the macros that they pass.
 *
 * This is no whole preprocessor. Only calls that hold a followed piece are expanded, which is
 * enough to see what becomes of it; and where a macro has several definitions, each is tried. */
#ifndef SEXTANT_PREPROC_EXPANSION_H
#define SEXTANT_PREPROC_EXPANSION_H

#include "preproc/macro_text.h"

struct expansion {
    GStringChunk *strings;
    const char *goal;  /* a piece is let go once it is pasted into what is no part of this */
    bool follows_last; /* of the copies of a piece, only the last is followed */

    /* Appends to `macros` the definitions that `name` may have. `origin` is the macro in whose
     * body it stood, or NULL. */
    void (*find)(const struct piece *name, const struct macro *origin, GPtrArray *macros,
                 void *data);

    /* Sees each stage, with the macros (struct macro) that led to it. True ends the search. */
    bool (*accept)(const piece_vector *pieces, const GPtrArray *macros, void *data);

    void *data;
    unsigned steps_left; /* each expansion of a macro takes one */
    bool is_cut;         /* set when a limit kept a macro from being expanded */
};

/* Appends one step of an expansion. `arguments` is what stands between the parentheses, and the
 * pieces of the body get `origin`. */
void macro_substitute(const struct macro *macro, const piece_vector *arguments, uint32_t origin,
                      GStringChunk *strings, piece_vector *out);

/* Returns whether a stage was accepted. */
bool expansion_search(struct expansion *expansion, const piece_vector *pieces);

#endif
