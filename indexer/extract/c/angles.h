/* Tells template arguments from comparisons, without knowing which names are templates. */
#ifndef SEXTANT_EXTRACT_C_ANGLES_H
#define SEXTANT_EXTRACT_C_ANGLES_H

#include "extract/c/brackets.h"
#include "facts/analysis.h"

/* Past the > that matches `less`, where a type is expected; NULL if there is none. Notes in
 * `analysis` if it gives up. */
const struct token *angles_in_type(struct analysis *analysis, const struct token *less);

/* The same where it may be a comparison; then blanks, and what follows, count as evidence. */
const struct token *angles_in_expression(struct analysis *analysis, const struct token *less);

#endif
