/* An index, opened for reading by one thread at a time.
 *
 * Reads happen between store_begin and store_end, and see one generation. A run keeps the
 * generation before its own, so a reader that pauses can go on after one update, though perhaps
 * not after two. The caller owns each list, and NULL is failure. The paths of files last
 * until store_end. */
#ifndef SEXTANT_STORE_STORE_H
#define SEXTANT_STORE_STORE_H

#include "store/file.h"
#include "store/status.h"
#include "util/error.h"
#include "util/slice.h"
#include "util/vector.h"

struct store;

/* Copies `path`. The caller owns the result. */
struct store *store_open(const char *path, GError **error);

/* Accepts NULL. */
void store_close(struct store *store);

/* Whether the path now names another file than the one that is open, or none. */
bool store_is_replaced(const struct store *store);

/* Whether a first run's draft lies beside it, which may take its place at any moment. */
bool store_has_draft(const struct store *store);

/* Pins the current generation. If no run has published one, that is 0 where `may_be_unfinished`,
 * and otherwise fails with ERROR_NO_INDEX. */
bool store_begin(struct store *store, bool may_be_unfinished, GError **error);

/* Fails if any read since store_begin met damage, even one whose caller ignored its error. */
bool store_confirm(struct store *store, GError **error);

/* Ends the transaction; the next read starts another on the same generation. */
void store_pause(struct store *store);
void store_end(struct store *store);

int64_t store_generation(const struct store *store);

/* The source root, absolute; "" if none is recorded yet. The caller owns it. */
char *store_root(struct store *store, GError **error);

/* A copy of `path` that lasts until store_end. */
const char *store_keep_path(struct store *store, const char *path);

/* In order of path, at most `limit` files from the path `from` on, and before `to`. */
file_vector *store_files_between(struct store *store, struct slice from, struct slice to,
                                 int64_t limit, GError **error);

/* Appends the files that hold `content`, each with `flags`. */
bool store_files_with(struct store *store, int64_t content, unsigned flags, file_vector *files,
                      GError **error);

/* Replaces the contents of `text` and `analysis` (if not NULL) with a content's two records. */
bool store_read_content(struct store *store, int64_t content, byte_vector *text,
                        byte_vector *analysis, GError **error);

/* A failure of these two is left for the next call that can fail. An index of format 1 lacks the
 * terms of MEMBER_TERM_PREFIX until a whole run has ended. */
int64_t store_file_count(struct store *store);
bool store_has_member_terms(struct store *store);

/* Whether it is a copy that the command `snapshot` wrote, and that no run has updated since. */
bool store_is_snapshot(struct store *store);

bool store_status(struct store *store, struct index_status *status, GError **error);

/* struct file_problem, in order of path. */
file_problem_vector *store_problems(struct store *store, GError **error);

/* Likewise, the skipped files from the path `from` on, and before `to`. */
file_problem_vector *store_skipped(struct store *store, struct slice from, struct slice to,
                                   GError **error);

/* The `heads` last published; "" if none. The caller owns the string; NULL is failure. */
char *store_heads(struct store *store, GError **error);

/* Has no padding, so memcmp compares two. */
struct store_version {
    uint64_t device, inode;
    int64_t generation;
    int64_t revision;              /* see store/revisions.h */
    int64_t finished, duration_ms; /* of the last run: a new index may get an old one's inode */
};

struct store_version store_version(struct store *store);

/* Moves a reader that has begun to the generation and revision of `version`, and pauses it. Fails
 * if it has another file open. */
bool store_adopt_version(struct store *store, const struct store_version *version, GError **error);

/* What the last whole run warned of, one warning a line. The caller owns it; NULL is failure. */
char *store_warnings(struct store *store, GError **error);

/* Likewise, whom every indexed file was found readable by, in the indexer's own notation; or "". */
char *store_readers(struct store *store, GError **error);

/* Absolute; the store owns it. */
const char *store_path(const struct store *store);

/* Where the database that `path` names lies, or is to be made: links are followed, even to a file
 * that does not exist yet. The caller frees the result. */
char *store_real_path(const char *path);

#endif
