/* Brings the indexed revisions up to date with the tags and branches. Private to update/. */
#ifndef SEXTANT_UPDATE_REVISIONS_H
#define SEXTANT_UPDATE_REVISIONS_H

#include "update/run.h"

/* For a whole run, once the publication has its heads: stores the contents that are new, and fills
 * in the publication's `revisions`. A revision that git cannot give whole is left out, with a
 * warning. */
bool revisions_update(struct run *run, GError **error);

#endif
