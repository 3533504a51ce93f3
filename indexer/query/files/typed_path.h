/* A path as people type it, or paste it from a shell, a compiler's message or a link. */
#ifndef SEXTANT_QUERY_FILES_TYPED_PATH_H
#define SEXTANT_QUERY_FILES_TYPED_PATH_H

#include <stdbool.h>
#include <stdint.h>

struct typed_path {
    char *path;     /* with single forward slashes, and none at its start; the caller frees it */
    bool is_rooted; /* it started with / or ./ */
    uint32_t line;  /* from a.c:12, a.c:12:5:, a.c(12) or a.c#L12; else 0 */
};

/* A backslash is a slash, unless `is_glob`. */
struct typed_path typed_path_parse(const char *text, bool is_glob);

#endif
