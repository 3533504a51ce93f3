/* A reader of one index, for one thread at a time.
 *
 * Questions (the other headers of this folder) are asked between query_begin and query_end, and
 * all see the generation that was current at query_begin. Paths are relative to the source root,
 * with no leading slash, and may hold any byte but NUL. */
#ifndef SEXTANT_QUERY_QUERY_H
#define SEXTANT_QUERY_QUERY_H

#include "base/error.h"
#include "base/facts.h"
#include "base/slice.h"

struct query;

/* Touches no file yet; copies `index_path`. The caller owns the result. */
struct query *query_new(const char *index_path);

/* Accepts NULL. */
void query_free(struct query *query);

/* Opens the index, or opens it anew if the file was replaced, and pins its current generation.
 * Fails with ERROR_NO_INDEX, ERROR_FOREIGN, ERROR_CORRUPT or ERROR_FAILED. */
bool query_begin(struct query *query, GError **error);

/* Lets go of the database but keeps the generation; the next question takes it again. Call it
 * before a write that may block: a reader that waits on a pipe would make the log grow. */
void query_pause(struct query *query);

/* Fails if any question since query_begin met damage. Call it before an answer counts as given,
 * since the lesser parts of one are left out when they fail. */
bool query_confirm(struct query *query, GError **error);

/* Harmless after a failed query_begin. */
void query_end(struct query *query);

/* The source root as an absolute path, which need not exist. Lasts until the next query_begin. */
const char *query_root(const struct query *query);

/* Whether the compiler has resolved the names of any file. */
bool query_has_precision(const struct query *query);

/* Grows with each run that changes something. */
int64_t query_generation(const struct query *query);

#endif
