/* More about #if than source.h tells. */
#ifndef SEXTANT_QUERY_MACROS_CONDITIONS_H
#define SEXTANT_QUERY_MACROS_CONDITIONS_H

#include "query/source.h"

/* Stands for the innermost arm around `offset`, or is NONE: places with the same number have the
 * same conditions. */
uint32_t source_arm_at(struct source *source, uint32_t offset);

/* The conditions around `offset` as one expression, or "". The caller owns it. */
char *source_condition_text(struct source *source, uint32_t offset);

#endif
