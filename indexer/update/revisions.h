/* Brings the indexed revisions up to date with the tags and branches. Private to update/. */
#ifndef SEXTANT_UPDATE_REVISIONS_H
#define SEXTANT_UPDATE_REVISIONS_H

#include "update/run.h"

struct revision_run;

/* For a whole run, once it has walked the tree and its publication has the heads: adds a job for
 * each blob that is new. A revision that git cannot give whole is left out, with a warning. The
 * caller owns the result; NULL is failure. */
struct revision_run *revisions_plan(struct run *run, GError **error);

/* Once the jobs are done: completes the publication's `revisions`. */
void revisions_collect(struct revision_run *self);

void revision_run_free(struct revision_run *self); /* accepts NULL */

#endif
