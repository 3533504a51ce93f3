/* The files that lie beside an index, by what is added to its name. */
#ifndef SEXTANT_UTIL_SIDE_FILES_H
#define SEXTANT_UTIL_SIDE_FILES_H

#include <stdbool.h>

#define DRAFT_SUFFIX "-being-filled" /* see update/draft.h */
#define IMPORTS_SUFFIX "-imports"
#define LOCK_SUFFIX "-lock"
#define QUEUE_SUFFIX "-queue"
#define PUBLISHED_SUFFIX "-published" /* see store/log_guard.h */
#define UNFINISHED_SUFFIX "-being-made"

/* Both end with NULL. The first has those of SQLite's write-ahead log; the second has all. */
extern const char *const wal_suffixes[];
extern const char *const side_suffixes[];

/* Whether `path` is `index_path`, or one of its side files. */
bool is_file_of_index(const char *path, const char *index_path);

/* Removes the logs and the draft of the database at `path`, which would be applied to the next
 * file of that name. A failure sets errno. */
bool side_files_remove_logs(const char *path);

#endif
