/* The threads that render pages, each with its own reader of the index. They share one queue, so
 * a slow page holds up nobody while another thread is free. */
#ifndef SEXTANT_WEB_SERVER_WORKERS_H
#define SEXTANT_WEB_SERVER_WORKERS_H

#include "snapshot/snapshot.h"

struct workers;

typedef void job_function(void *job, struct snapshot *snapshot);

/* `index_path` must outlive the result, which the caller owns. There is a thread for each core,
 * or with `is_single` only one. */
struct workers *workers_new(const char *index_path, job_function *run, bool is_single);

/* `job` stays the caller's, and must last until it has run. */
void workers_submit(struct workers *workers, void *job);

/* Returns once every submitted job has run. */
void workers_free(struct workers *workers);

#endif
