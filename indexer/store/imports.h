/* The file beside the index that holds coverage and profiles. Unlike the index it cannot be
 * rebuilt, so it refers to paths and hashes only, and no run of the indexer touches it.
 *
 * Each call is one transaction, under the file's own lock. A read fails if its import has been
 * replaced or removed since it was listed. NULL is failure. */
#ifndef SEXTANT_STORE_IMPORTS_H
#define SEXTANT_STORE_IMPORTS_H

#include "store/import.h"
#include "store/store.h"

/* What is added to the name of an index to give that of its imports. */
#define IMPORTS_SUFFIX "-imports"

/* Fails unless the imports that go with an index at `index_path` are ours, or absent. */
bool imports_check_replaceable(const char *index_path, GError **error);

/* Opens the imports of `index`; the caller closes them with store_close. Where there is no such
 * file and `may_create` is false, it succeeds with NULL in `*imports`. */
bool imports_open(const struct store *index, bool may_create, struct store **imports,
                  GError **error);

/* Of struct import, by name. */
GArray *imports_list(struct store *imports, GError **error);

/* Of struct import_file: the paths from `from` on and before `to`, in order. */
GArray *imports_files(struct store *imports, const struct import *import, struct slice from,
                      struct slice to, bool with_records, GError **error);

/* The profile_record of a profile. */
GBytes *imports_record(struct store *imports, const struct import *import, GError **error);

/* Stores an import as the chosen one of its kind, in place of any other of that name. */
bool imports_put(struct store *imports, const struct import *import, struct slice record,
                 const GArray *files, bool *has_replaced, GError **error);

bool imports_choose(struct store *imports, const struct import *import, GError **error);

/* If it was chosen, the newest one left of its kind takes its place. */
bool imports_remove(struct store *imports, const struct import *import, GError **error);

/* Writes a compact copy into the empty file `path`, which is absolute. */
bool imports_copy(struct store *imports, const char *path, GError **error);

/* The hash of a content of the index. */
bool store_content_hash(struct store *index, int64_t content, struct content_hash *hash,
                        GError **error);

#endif
