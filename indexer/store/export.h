/* Writes an export: a SQLite file of its own, with a table of files and one of occurrences. It
 * grows under a temporary name, and takes its place only when whole. */
#ifndef SEXTANT_STORE_EXPORT_H
#define SEXTANT_STORE_EXPORT_H

#include "util/error.h"
#include "util/slice.h"

#include <stdint.h>

/* In both rows, a NULL pointer becomes SQL's NULL, and text that is not UTF-8 a blob. */
struct exported_file {
    const char *path, *language;
    int64_t size, lines;
};

struct exported_occurrence {
    struct slice name, scope, macro;
    uint32_t line, column;
    const char *role, *kind, *qualified_scope;
    const char *conditions, *access; /* JSON arrays */
    bool precise;
};

struct export_writer;

/* The file is as private as the index. The caller owns the result. Fails with ERROR_FOREIGN if
 * `path` is taken by anything but an earlier export. */
struct export_writer *export_writer_new(const char *path, const char *index_path, GError **error);

/* Removes what was written, unless it was finished. */
void export_writer_free(struct export_writer *writer);

/* An occurrence belongs to the file that was added last. */
bool export_writer_add_file(struct export_writer *writer, const struct exported_file *file,
                            GError **error);
bool export_writer_add_occurrence(struct export_writer *writer,
                                  const struct exported_occurrence *occurrence, GError **error);

bool export_writer_finish(struct export_writer *writer, GError **error);

#endif
