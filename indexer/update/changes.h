/* Compares a tree with the current generation. Private to update/. */
#ifndef SEXTANT_UPDATE_CHANGES_H
#define SEXTANT_UPDATE_CHANGES_H

#include "input/walk.h"
#include "update/pipeline/pipeline.h"

#define PURGE_WAITS_WARNING                                                                       \
    "a reader is using the index, so the text that is now left out stays in its files until the " \
    "next run"

typedef VECTOR(struct job) job_vector;

/* Appends a job for each file of `tree` that may differ from its state in `known`. Both are in
 * order of path, and the jobs point into the tree. */
void changes_plan(struct tree *tree, const file_state_vector *known,
                  const char *const *language_rules, job_vector *jobs);

/* A problem that a run met. Its strings are borrowed. */
struct met_problem {
    struct file_problem problem;
    bool is_known;          /* the file was skipped for this very reason before */
    int64_t former_content; /* of a file that is now indexed in part; else 0 */
};

typedef VECTOR(struct met_problem) problem_vector;

/* Once the jobs are done: fills `problems`, and the files, the counts and `must_purge` of
 * `publication`. Other jobs may follow the tree's. */
void changes_collect(const struct tree *tree, const file_state_vector *known,
                     const job_vector *jobs, struct publication *publication,
                     problem_vector *problems);

/* Likewise for files whose states are settled already, and in order of path. */
void changes_compare(const file_state_vector *known, const file_state_vector *files,
                     struct publication *publication);

/* Whether the index held a file that is still under `root`, but no longer listed: a rule leaves it
 * out, or its folder is now private. */
bool changes_drop_secret(const char *root, const file_state_vector *known,
                         bool (*is_listed)(const char *path, const void *data), const void *data);

#endif
