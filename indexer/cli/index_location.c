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

static char *nearest_index(const char *start)
{
    g_autofree char *folder = g_strdup(start);
    for (;;) {
        char *index = index_in(folder);
        /* An index that we may not read is still the one that is meant. */
        if (access(index, F_OK) == 0 || (errno == EACCES && access(folder, X_OK) == 0))
            return index;
        g_free(index);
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

    g_autofree char *working = getcwd(NULL, 0);
    if (!working) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot find the working directory: %s",
                    g_strerror(errno));
        return NULL;
    }
    char *index = nearest_index(working);
    if (!index)
        g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX,
                    "no index in %s or any folder above it; run 'sextant index' at the top of "
                    "your source tree, or name an index with --db or $SEXTANT_DB",
                    working);
    return index;
}

char *index_locate_for_update(const char *db_option, const char *tree, GError **error)
{
    if (tree && !named_index(db_option))
        return index_in(tree);

    g_autoptr(GError) problem = NULL;
    char *index = index_locate(db_option, &problem);
    if (g_error_matches(problem, SEXTANT_ERROR, ERROR_NO_INDEX))
        return index_in(".");
    if (!index)
        g_propagate_error(error, g_steal_pointer(&problem));
    return index;
}
