/* The #if conditions around a place in a source, as C expressions. */
#ifndef SEXTANT_PREPROC_CONDITIONS_H
#define SEXTANT_PREPROC_CONDITIONS_H

#include "snapshot/source.h"

/* Stands for the innermost arm around `offset`, or is NONE: places with the same number have the
 * same conditions. */
uint32_t source_arm_at(struct source *source, uint32_t offset);

/* The conditions around `offset`, outermost first. The caller frees them with g_strfreev. */
char **source_conditions(struct source *source, uint32_t offset);

/* The same as one expression, or "". The caller owns it. */
char *source_condition_text(struct source *source, uint32_t offset);

#endif
