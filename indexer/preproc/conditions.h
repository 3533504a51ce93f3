/* The #if conditions around a place in a source, as C expressions. */
#ifndef SEXTANT_PREPROC_CONDITIONS_H
#define SEXTANT_PREPROC_CONDITIONS_H

#include "snapshot/source.h"

/* Stands for the innermost arm around `offset`, or is NONE: places with the same number have the
 * same conditions. */
uint32_t source_arm_at(struct source *source, uint32_t offset);

/* Whether `offset` is compiled wherever `use` is; or, for NONE, wherever its file is. */
bool source_is_unconditional(struct source *source, uint32_t offset, uint32_t use);

/* Whether two places are never compiled together. */
bool source_arms_exclude(struct source *source, uint32_t a, uint32_t b);

/* The conditions around `offset`, outermost first. The caller frees them with g_strfreev. */
char **source_conditions(struct source *source, uint32_t offset);

/* The same as one expression, or "". The caller owns it. */
char *source_condition_text(struct source *source, uint32_t offset);

#endif
