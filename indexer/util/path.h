/* Parts of a path, which are borrowed from it. */
#ifndef SEXTANT_UTIL_PATH_H
#define SEXTANT_UTIL_PATH_H

#include "util/slice.h"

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

/* Whether a version control system keeps its own files under this name. */
static inline bool name_is_version_control(const char *name)
{
    static const char *const names[] = {".git", ".hg",    ".svn", ".bzr",
                                        ".jj",  "_darcs", "CVS",  NULL};
    return g_strv_contains(names, name);
}

/* `path` relative to `folder`, both absolute; NULL if it is not inside. */
static inline const char *path_inside(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

/* By its suffix: .h, .hpp and their like. */
static inline bool path_is_header(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot && g_ascii_tolower(dot[1]) == 'h';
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

static inline int path_shared_bytes(const char *a, const char *b)
{
    int shared = 0;
    while (a[shared] && a[shared] == b[shared])
        shared++;
    return shared;
}

/* Orders two paths by how near they are to `from`. Of two that are as near, the shorter comes
 * first: a tree's own headers lie nearer its root than copies of them do. */
static inline int path_compare_nearness(const char *a, const char *b, const char *from)
{
    int order = path_shared_bytes(b, from) - path_shared_bytes(a, from);
    order = order ? order : (int)strlen(a) - (int)strlen(b);
    return order ? order : strcmp(a, b);
}

#endif
