/* Under which #if conditions a header is included. */
#ifndef SEXTANT_PREPROC_INCLUDED_IF_H
#define SEXTANT_PREPROC_INCLUDED_IF_H

#include "snapshot/source.h"

/* For a definition in a header that is included only under #if: the condition, with || between
 * those of several includers. Else "". Borrowed; a failure shows in source_check. */
const char *source_included_if(struct source *source, const struct hit *hit);

#endif
