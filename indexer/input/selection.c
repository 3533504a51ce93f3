#include "input/selection.h"

#include "util/path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* More would make a long command line, and save git little. */
enum { GIT_PATHS_MAX = 100 };

GHashTable *selection_new(const char *const *paths)
{
    GHashTable *selection = paths ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (; paths && *paths; paths++)
        g_hash_table_add(selection, (char *)*paths);
    return selection;
}

bool selection_covers(GHashTable *selection, const char *path)
{
    return !selection || g_hash_table_contains(selection, path) ||
           path_is_below_any(selection, path);
}

/* The next selected path below `folder`, relative to it; or NULL. */
static const char *next_below(GHashTableIter *each, const char *folder)
{
    for (void *path; g_hash_table_iter_next(each, &path, NULL);)
        if (g_str_has_prefix((const char *)path, folder))
            return (const char *)path + strlen(folder);
    return NULL;
}

void selection_list(GHashTable *selection, const char *folder, int descriptor, GPtrArray *names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, selection);
    for (const char *path; (path = next_below(&each, folder));) {
        char *name = g_strndup(path, strcspn(path, "/"));
        struct stat status;
        if (g_hash_table_add(seen, name) &&
            fstatat(descriptor, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            g_ptr_array_add(names, g_strdup(name));
    }
}

/* Ends `path` at the first repository on its way, which git does not enter. False if it meets a
 * link, whose target may be anywhere. */
static bool cut_for_git(char *path, int descriptor)
{
    for (char *end = path;; *end++ = '/') {
        end += strcspn(end, "/");
        bool is_last = !*end;
        *end = 0;
        struct stat status;
        if (fstatat(descriptor, path, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode))
            return false;
        g_autofree char *marker = g_strconcat(path, "/.git", NULL);
        if (is_last || faccessat(descriptor, marker, F_OK, 0) == 0)
            return true;
    }
}

char **selection_for_git(GHashTable *selection, const char *folder, int descriptor)
{
    if (selection_covers(selection, folder) || g_hash_table_size(selection) > GIT_PATHS_MAX)
        return NULL;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, selection);
    for (const char *path; (path = next_below(&each, folder));) {
        g_autofree char *cut = g_strdup(path);
        if (!cut_for_git(cut, descriptor))
            return NULL;
        g_strv_builder_add(paths, cut);
    }
    return g_strv_builder_end(paths);
}
