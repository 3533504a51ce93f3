/* Whether a file's coverage was measured on the text that the index has. */
#ifndef SEXTANT_OVERLAY_PLACEMENT_H
#define SEXTANT_OVERLAY_PLACEMENT_H

#include "overlay/tracefile.h"
#include "query/source.h"

/* Ties each function of a settled file to its definition in `source`. Gives the reason, which the
 * caller frees, if the text must be another than was measured; else NULL. */
char *placement_settle(struct traced_file *file, struct source *source);

#endif
