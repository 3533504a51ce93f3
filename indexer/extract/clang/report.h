/* What `sextant-clang ROOT SOURCE FLAG...` writes to its standard output, if it exits with 0:
 * a slice with the real path of each file that libclang opened, in order, and an empty one; a slice
 * with the unit's first error, empty if it has none; and then its files.
 *
 * Its standard input may be a file of texts to read in place of those on the disk: for each, a
 * slice with the absolute path, and one with the text. */
#ifndef SEXTANT_EXTRACT_CLANG_REPORT_H
#define SEXTANT_EXTRACT_CLANG_REPORT_H

#include "util/bytes.h"

enum { EXIT_UNPARSED = 2 }; /* its exit status if libclang gives no syntax tree */

/* A file that the unit read, or one that it looked for in vain. */
struct reported_file {
    struct slice path;         /* relative to the root if it is inside, else absolute */
    struct slice hash;         /* a struct content_hash of what was read; empty if it is absent */
    struct slice entity_table; /* see facts/entity_table.h; empty outside the root */
};

static inline void report_put_file(byte_vector *report, struct reported_file file)
{
    put_slice(report, file.path);
    put_slice(report, file.hash);
    put_slice(report, file.entity_table);
}

static inline bool report_next_file(struct reader *report, struct reported_file *file)
{
    if (!report->left)
        return false;
    file->path = get_slice(report);
    file->hash = get_slice(report);
    file->entity_table = get_slice(report);
    return !report->failed;
}

#endif
