#include "update/scope.h"

#include "util/path.h"
#include "util/vector.h"

#include <limits.h>
#include <stdlib.h>

/* `path` with no links in its first `length` bytes, as far as those exist. */
static char *resolved(const char *path, size_t length)
{
    g_autofree char *start = g_strndup(path, length);
    for (char *end = start + length; end > start; end = strrchr(start, '/')) {
        *end = 0;
        char real[PATH_MAX];
        if (realpath(start, real))
            return g_build_filename(real, path + (end - start), NULL);
    }
    return g_strdup(path);
}

char **scope_paths(const char *root, const char *const *paths)
{
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *paths; paths++) {
        g_autofree char *in_real_folder = resolved(*paths, path_folder(*paths).length - 1);
        g_autofree char *real = resolved(*paths, strlen(*paths));
        const char *const names[] = {*paths, in_real_folder, real};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const char *inside = path_inside(root, names[i]);
            if (inside && *inside)
                g_hash_table_add(found, g_strdup(inside));
        }
    }
    char **scope = (char **)g_hash_table_get_keys_as_array(found, NULL);
    g_hash_table_steal_all(found);
    return scope;
}

bool scope_check(const char *index_path, const char *const *paths, GError **error)
{
    /* What is wrong with the index is for the run to say. */
    struct store *store = store_open(index_path, NULL);
    g_autofree char *root =
        store && store_begin(store, true, NULL) ? store_root(store, NULL) : NULL;
    store_close(store);
    g_autofree char *real = root && *root ? realpath(root, NULL) : NULL;
    for (; real && *paths; paths++) {
        g_auto(GStrv) scope = scope_paths(real, (const char *[]){*paths, NULL});
        if (!*scope)
            return fail(error, ERROR_INVALID, "%s is not below the source root %s", *paths, real);
    }
    return true;
}

static int compare_states(const void *a, const void *b)
{
    return strcmp(((const struct file_state *)a)->path, ((const struct file_state *)b)->path);
}

bool scope_known_files(struct store *store, char **scope, file_state_vector *files,
                       GStringChunk *strings, GError **error)
{
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **path = scope; *path; path++)
        g_hash_table_add(all, *path);
    for (char **path = scope; *path; path++)
        if (!path_is_below_any(all, *path) && !writer_files_at(store, *path, files, strings, error))
            return false;
    vector_sort(files, compare_states);
    return true;
}
