/* Reads, analyses and stores files, on many threads.
 *
 * Workers do all that can be done apart, and hand packed records and segments to the caller's
 * thread, which alone writes. Everything in between is bounded, so memory grows only with the
 * list of jobs. */
#ifndef SEXTANT_UPDATE_PIPELINE_H
#define SEXTANT_UPDATE_PIPELINE_H

#include "store/writer.h"
#include "update/update.h"
#include "util/encoding.h"

/* A file to read. The pipeline fills in its `stamp`, and its `content` and `analyser` or its
 * `problem`. */
struct job {
    struct file_state file;
    const char *top, *blob; /* to read a blob of that repository, and not the disk; else NULL */
    bool is_link;
    enum language language; /* by its path */
    struct encoding encoding;
    const char *limit; /* static: why its new content is indexed only in part; or NULL */
};

/* A file's `analyser` stands for all that its facts depend on besides its bytes, so that a change
 * to any of that has it read again. This bit, which is no part of that, says that its text differs
 * from its bytes. */
#define ANALYSER_CONVERTED (INT64_C(1) << 62)

/* `language` is LANGUAGE_TEXT for a binary file. */
int64_t pipeline_analyser(enum language language, bool is_by_content, struct encoding encoding);

struct pipeline_plan {
    struct store *store;
    const char *index_path, *root;
    struct job *jobs; /* in order of path, which keeps like words in one segment */
    size_t job_count;
    int64_t first_id;
    int64_t size_limit, memory;
    unsigned threads;                     /* 0 for one a core */
    const struct update_request *request; /* for progress */
};

/* On success every job's content is finished in the store; `analysed` counts the new ones. */
bool pipeline_run(const struct pipeline_plan *plan, int64_t *analysed, GError **error);

#endif
