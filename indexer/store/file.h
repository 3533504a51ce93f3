/* A file of one generation. */
#ifndef SEXTANT_STORE_FILE_H
#define SEXTANT_STORE_FILE_H

#include "base/language.h"

#include <glib.h>
#include <stdint.h>

struct indexed_file {
    char *path;      /* owned by the list that holds the file */
    int64_t content; /* never reused; no answer may depend on its value */
    int64_t size;    /* bytes */
    int64_t mtime;   /* nanoseconds since the epoch */
    enum language language;
    unsigned flags; /* of enum word_flag, where a word led to the file; else 0 */
};

/* An empty array of struct indexed_file that frees their paths. */
GArray *file_list_new(void);

/* Orders two struct indexed_file bytewise by path, as file_list_sort does. */
int file_compare(const void *a, const void *b);

void file_list_sort(GArray *files);

#endif
