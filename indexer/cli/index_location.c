#include "cli/index_location.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char *index_in(const char *folder)
{
    return g_build_filename(folder, ".sextant", "index.db", NULL);
}

static const char *named_index(const char *db_option)
{
    const char *variable = g_getenv("SEXTANT_DB");
    return db_option ? db_option : variable && *variable ? variable : NULL;
}

static char *working_directory(GError **error)
{
    char *working = getcwd(NULL, 0);
    if (!working)
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot find the working directory: %s",
                    g_strerror(errno));
    return working;
}

static char *nearest_indexed_folder(const char *start)
{
    g_autofree char *folder = g_strdup(start);
    for (;;) {
        g_autofree char *index = index_in(folder);
        /* An index that we may not read is still the one that is meant. */
        if (access(index, F_OK) == 0 || (errno == EACCES && access(folder, X_OK) == 0))
            return g_steal_pointer(&folder);
        if (strcmp(folder, "/") == 0)
            return NULL;
        char *parent = g_path_get_dirname(folder);
        g_free(folder);
        folder = parent;
    }
}

char *index_locate(const char *db_option, GError **error)
{
    if (db_option && !*db_option) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "--db needs a file name");
        return NULL;
    }
    const char *named = named_index(db_option);
    if (named)
        return g_strdup(named);

    g_autofree char *working = working_directory(error);
    if (!working)
        return NULL;
    g_autofree char *folder = nearest_indexed_folder(working);
    if (folder)
        return index_in(folder);
    g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX,
                "no index in %s or any folder above it; run 'sextant index' at the top of "
                "your source tree, or name an index with --db or $SEXTANT_DB",
                working);
    return NULL;
}

char *index_locate_for_update(const char *db_option, const char *tree, char **default_root,
                              GError **error)
{
    if (named_index(db_option)) {
        *default_root = g_strdup(".");
        return index_locate(db_option, error);
    }
    g_autofree char *working = tree ? NULL : working_directory(error);
    if (!tree && !working)
        return NULL;
    g_autofree char *nearest = tree ? NULL : nearest_indexed_folder(working);
    *default_root = g_strdup(tree ? tree : nearest ? nearest : working);
    return index_in(*default_root);
}
