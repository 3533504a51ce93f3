/* Parts of a path, which are borrowed from it. */
#ifndef SEXTANT_BASE_PATH_H
#define SEXTANT_BASE_PATH_H

#include "base/slice.h"

/* What follows the last slash. */
static inline const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* What comes before the name, slash included; empty for a file in the root. */
static inline struct slice path_folder(const char *path)
{
    return (struct slice){path, (size_t)(path_name(path) - path)};
}

/* `path` relative to `folder`, both absolute; NULL if it is not inside. */
static inline const char *path_inside(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

#endif
