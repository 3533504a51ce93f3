/* Reads, analyses and stores files, on many threads.
 *
 * Workers do all that can be done apart, and hand packed records and segments to the caller's
 * thread, which alone writes. Everything in between is bounded, and postings get less memory where
 * the lists of files take more. */
#ifndef SEXTANT_UPDATE_PIPELINE_PIPELINE_H
#define SEXTANT_UPDATE_PIPELINE_PIPELINE_H

#include "input/walk.h"
#include "store/writing/writer.h"
#include "update/pipeline/progress.h"
#include "util/encoding.h"

/* A file's version in a repository. */
struct blob_place {
    const char *top, *id;
};

/* A file to read. The pipeline renews its stamp, and fills in the rest. There is one for each file
 * of a first run, so it is kept small. */
struct job {
    struct tree_file *file;
    const struct blob_place *blob; /* to read in place of the disk; or NULL */
    int64_t content, analyser;     /* as in struct file_state */
    const char *problem;           /* likewise */
    const char *limit;         /* static: why its new content is indexed only in part; or NULL */
    enum language language;    /* by its path */
    enum language analysed_as; /* LANGUAGE_TEXT unless its content is new */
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
    size_t list_bytes; /* that the caller holds for all files, which count towards `memory` */
    unsigned threads;  /* 0 for one a core */
    void (*on_progress)(const struct update_progress *progress, void *data); /* may be NULL */
    void *data;
};

/* On success every job's content is finished in the store; `analysed` counts the new ones. */
bool pipeline_run(const struct pipeline_plan *plan, int64_t *analysed, GError **error);

#endif
