/* What an index says about itself. */
#ifndef SEXTANT_STORE_STATUS_H
#define SEXTANT_STORE_STATUS_H

#include "util/vector.h"

#include <glib.h>
#include <stdint.h>

/* The figures of one run. */
struct run_report {
    int64_t finished;                           /* seconds since the epoch */
    int64_t duration_ms;                        /* wall time */
    int64_t added, changed, removed, unchanged; /* files */
    int64_t analysed; /* contents; fewer than files where they are copies */
};

struct index_status {
    int format;
    int64_t generation;
    struct run_report last_run;
    int64_t files, lines, source_bytes, definitions, occurrences; /* a copy counts again */
    int64_t skipped;                                              /* files left out */
    int64_t revisions; /* the other figures are the work tree's */
    int64_t contents, segments;
    int64_t index_bytes;
};

/* A file that was left out, or indexed only in part. */
struct file_problem {
    char *path;
    char *reason;
    gboolean skipped;
};

static inline void file_problem_clear(struct file_problem *problem)
{
    g_free(problem->path);
    g_free(problem->reason);
}

DEFINE_OWNING_VECTOR(file_problem_vector, struct file_problem, file_problem_clear)

#endif
