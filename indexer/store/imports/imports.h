/* The file beside the index that holds coverage and profiles. Unlike the index it cannot be
 * rebuilt, so it refers to paths and hashes only, and no run of the indexer touches it.
 *
 * An open file goes on showing the imports as they were when it was opened. NULL is failure. */
#ifndef SEXTANT_STORE_IMPORTS_IMPORTS_H
#define SEXTANT_STORE_IMPORTS_IMPORTS_H

#include "store/records/import.h"
#include "store/store.h"

/* Opens the imports of `index`; the caller closes them with store_close. Where there is no such
 * file, it succeeds with NULL in `*imports`. */
bool imports_open(const struct store *index, struct store **imports, GError **error);

/* By name. */
import_vector *imports_list(struct store *imports, GError **error);

/* The paths from `from` on and before `to`, in order. */
import_file_vector *imports_files(struct store *imports, const struct import *import,
                                  struct slice from, struct slice to, bool with_records,
                                  GError **error);

/* The profile_record of a profile. */
GBytes *imports_record(struct store *imports, const struct import *import, GError **error);

/* The hash of a content of the index. */
bool store_content_hash(struct store *index, int64_t content, struct content_hash *hash,
                        GError **error);

#endif
