/* A file of one generation. */
#ifndef SEXTANT_STORE_FILE_H
#define SEXTANT_STORE_FILE_H

#include "facts/language.h"
#include "util/vector.h"

struct indexed_file {
    const char *path; /* borrowed, from the snapshot as a rule */
    int64_t content;  /* never reused; no answer may depend on its value */
    int64_t size;     /* bytes */
    int64_t mtime;    /* nanoseconds since the epoch */
    enum language language;
    unsigned flags;       /* of enum word_flag, where a word led to the file; else 0 */
    int64_t ctime, inode; /* the rest of its stamp: see util/stamp.h */
};
DEFINE_VECTOR(file_vector, struct indexed_file)

/* Orders two struct indexed_file bytewise by path. */
static inline int file_compare(const void *a, const void *b)
{
    return strcmp(((const struct indexed_file *)a)->path, ((const struct indexed_file *)b)->path);
}

static inline void files_sort(file_vector *files)
{
    vector_sort(files, file_compare);
}

#endif
