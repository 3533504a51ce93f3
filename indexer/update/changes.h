/* Compares a tree with the current generation. Private to update/. */
#ifndef SEXTANT_UPDATE_CHANGES_H
#define SEXTANT_UPDATE_CHANGES_H

#include "tree/walk.h"
#include "update/pipeline.h"

typedef VECTOR(struct job) job_vector;

/* Appends a job for each file of `tree` that may differ from its state in `known`. Both are in
 * order of path, and the jobs borrow their strings. */
void changes_plan(const struct tree *tree, const file_state_vector *known, job_vector *jobs);

/* Once the jobs are done: fills the files and the counts of `publication`, and tells `request`
 * of the problems. */
void changes_collect(const struct tree *tree, const file_state_vector *known,
                     const job_vector *jobs, const struct update_request *request,
                     struct publication *publication);

#endif
