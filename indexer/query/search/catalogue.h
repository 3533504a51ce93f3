/* Every file of a generation, in memory, so that postings become files without a look at the
 * database. A process keeps the work tree's newest one and that of the last revision, for all its
 * threads; nothing in them changes. */
#ifndef SEXTANT_QUERY_SEARCH_CATALOGUE_H
#define SEXTANT_QUERY_SEARCH_CATALOGUE_H

#include "snapshot/snapshot.h"
#include "store/file.h"
#include "store/store.h"

/* A file is known by its number: its place in bytewise order of path. */
struct catalogue {
    uint32_t count;
    const struct indexed_file *files;
    bool *is_peripheral; /* a test or a generated file, by its path */

    file_vector *list;
    GStringChunk *paths;
    struct store_version version;
    uint32_t *buckets, *next; /* chains of numbers, by content */
    uint32_t bucket_mask;
};

/* That of the query's generation. The caller lets go of it with catalogue_unref. */
struct catalogue *catalogue_get(struct snapshot *snapshot, GError **error);
void catalogue_unref(struct catalogue *catalogue); /* accepts NULL */

/* The number of the file at `path`, or NONE. */
uint32_t catalogue_find(const struct catalogue *catalogue, const char *path);

/* The numbers from `first` to just before `end`. */
struct file_span {
    uint32_t first, end;
};

/* The files whose paths start with `prefix`. */
struct file_span catalogue_span(const struct catalogue *catalogue, struct slice prefix);

/* The next file after `number` that holds `content`, starting and ending with NONE. */
static inline uint32_t catalogue_next_with(const struct catalogue *catalogue, int64_t content,
                                           uint32_t number)
{
    number = number == NONE ? catalogue->buckets[content & catalogue->bucket_mask]
                            : catalogue->next[number];
    while (number != NONE && catalogue->files[number].content != content)
        number = catalogue->next[number];
    return number;
}

#define FOREACH_FILE_WITH(number, catalogue, content) \
    for (uint32_t number = NONE;                      \
         (number = catalogue_next_with(catalogue, content, number)) != NONE;)

#endif
