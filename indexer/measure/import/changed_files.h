/* The files that have changed on the disk since they were indexed. What is imported may have been
 * measured on either text. */
#ifndef SEXTANT_MEASURE_IMPORT_CHANGED_FILES_H
#define SEXTANT_MEASURE_IMPORT_CHANGED_FILES_H

#include "snapshot/snapshot.h"

struct changed_files;

/* At first a file's text is taken from the disk if it is new, or no newer than `measured_at`
 * (nanoseconds since the epoch). The caller owns the result. */
struct changed_files *changed_files_new(struct snapshot *snapshot, int64_t measured_at);
void changed_files_free(struct changed_files *changed);

/* False if the index is too far behind for all of them to be read. */
bool changed_files_are_all(const struct changed_files *changed);

/* Takes the file's other text from now on. False if it has only one. */
bool changed_files_switch(struct changed_files *changed, const char *path);

/* The snapshot with the texts that are taken, until changed_files_free. NULL is failure. */
struct snapshot *changed_files_apply(struct changed_files *changed, GError **error);

#endif
