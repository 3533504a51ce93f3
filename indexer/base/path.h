/* Parts of a path, which are borrowed from it. */
#ifndef SEXTANT_BASE_PATH_H
#define SEXTANT_BASE_PATH_H

#include "base/slice.h"

#include <glib.h>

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

/* Whether the set `folders` holds a folder above the relative `path`. */
static inline bool path_is_below_any(GHashTable *folders, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    for (char *end; (end = strrchr(folder, '/'));) {
        *end = 0;
        if (g_hash_table_contains(folders, folder))
            return true;
    }
    return false;
}

#endif
