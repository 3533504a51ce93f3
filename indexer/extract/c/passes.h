/* Turns code with #if arms into plain runs of tokens, so that the parser need not know of them.
 *
 * Arms that hold whole statements are simply read one after the other. Where an #if splits a
 * statement or leaves braces open, only one of its arms is in a run, and the file is parsed again
 * for the next. A token's facts come from the first run that holds it; their number is limited,
 * and the names of an arm that is in none stay plain references. */
#ifndef SEXTANT_EXTRACT_C_PASSES_H
#define SEXTANT_EXTRACT_C_PASSES_H

#include "extract/scan/scan.h"

/* Zero is ready for passes_start. */
struct passes {
    struct scan *scan;
    unsigned number;    /* of runs given so far */
    byte_vector states; /* by arm */
    token_vector run;
    bool is_cut; /* after the last run: some arms were in none */
};

void passes_start(struct passes *passes, struct scan *scan);

/* The next run, with TOKEN_END at both ends; the caller may change it. NULL after the last. */
token_vector *passes_next(struct passes *passes);

void passes_release(struct passes *passes);

#endif
