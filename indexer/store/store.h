/* An index, opened for reading by one thread at a time.
 *
 * Reads happen between store_begin and store_end, and see one generation. A run keeps the
 * generation before its own, so a reader that pauses can go on after one update, though perhaps
 * not after two. Lists of files are as store/file.h makes them; NULL is failure. */
#ifndef SEXTANT_STORE_STORE_H
#define SEXTANT_STORE_STORE_H

#include "base/error.h"
#include "base/slice.h"
#include "base/vector.h"
#include "store/file.h"
#include "store/status.h"

struct store;

/* Copies `path`. The caller owns the result. */
struct store *store_open(const char *path, GError **error);

/* Accepts NULL. */
void store_close(struct store *store);

/* Whether the path now names another file than the one that is open, or none. */
bool store_is_replaced(const struct store *store);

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

/* Until store_end, admits only paths that start with one of `prefixes`. Takes ownership. */
void store_confine(struct store *store, char **prefixes);

/* Likewise for a set of languages; 0 is all. */
void store_confine_languages(struct store *store, uint64_t languages);

bool store_admits(const struct store *store, const struct indexed_file *file);

/* Drops the other files from a list, from the index `from` on. */
void store_keep_admitted(const struct store *store, GArray *files, guint from);

/* In order of path, at most `limit` files from the path `from` on, and before `to`. */
GArray *store_files_between(struct store *store, struct slice from, struct slice to, int64_t limit,
                            GError **error);

/* Appends the admitted files that hold `content`, each with `flags`. */
bool store_files_with(struct store *store, int64_t content, unsigned flags, GArray *files,
                      GError **error);

/* Replaces the contents of `text` and `analysis` (if not NULL) with a content's two records. */
bool store_read_content(struct store *store, int64_t content, byte_vector *text,
                        byte_vector *analysis, GError **error);

bool store_status(struct store *store, struct index_status *status, GError **error);

/* struct file_problem, in order of path. */
GArray *store_problems(struct store *store, GError **error);

#endif
