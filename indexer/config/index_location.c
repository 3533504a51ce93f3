#include "config/index_location.h"

#include "config/confinement.h"
#include "util/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char *index_in(const char *folder)
{
    return g_build_filename(folder, ".sextant", "index.db", NULL);
}

bool index_check_found(const char *index_path, const char *folder, GError **error)
{
    /* A folder that is missing holds no link. */
    return access(folder, X_OK) != 0 || index_is_confined(index_path, folder) ||
           fail(error, ERROR_INVALID,
                "a link leads %s out of %s; if you made it, name the index with --db or "
                "$SEXTANT_DB, or in a file that --config or $SEXTANT_CONFIG names",
                index_path, folder);
}

static char *checked_index_in(const char *folder, GError **error)
{
    g_autofree char *index = index_in(folder);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *absolute_index = index_in(absolute);
    return index_check_found(absolute_index, absolute, error) ? g_steal_pointer(&index) : NULL;
}

static const char *named_index(struct index_choice choice)
{
    const char *variable = g_getenv("SEXTANT_DB");
    return choice.db ? choice.db : variable && *variable ? variable : NULL;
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

static const char *named_configuration(struct index_choice choice)
{
    const char *variable = g_getenv("SEXTANT_CONFIG");
    return choice.config ? choice.config : variable && *variable ? variable : NULL;
}

bool index_is_named(struct index_choice choice)
{
    return named_index(choice) || named_configuration(choice);
}

/* Reads the nearest file at or above `start`. */
static bool read_nearest(struct configuration *configuration, const char *start, GError **error)
{
    g_autofree char *folder = g_strdup(start);
    for (char *end = folder + strlen(folder); end && !configuration->path;
         end = strrchr(folder, '/')) {
        *end = 0;
        if (!configuration_read_in(configuration, *folder ? folder : "/", error))
            return false;
    }
    return true;
}

bool configuration_locate(struct configuration *configuration, struct index_choice choice,
                          GError **error)
{
    if (named_configuration(choice))
        return configuration_read(configuration, named_configuration(choice), error);
    g_autofree char *working = working_directory(NULL);
    if (!working)
        return true;
    if (!read_nearest(configuration, working, error))
        return false;
    g_autofree char *indexed = configuration->path ? nearest_indexed_folder(working) : NULL;
    if (indexed && !path_inside(indexed, configuration->path) &&
        !configuration_is_for(configuration, indexed))
        configuration_clear(configuration);
    return true;
}

bool index_configured(const struct configuration *configuration, char **path, GError **error)
{
    const char *db = settings_text(&configuration->settings, SETTING_DB);
    const char *root = settings_text(&configuration->settings, SETTING_ROOT);
    if (!configuration_permits(configuration, db ? SETTING_DB : SETTING_ROOT, error))
        return false;
    *path = db ? g_strdup(db) : root ? checked_index_in(root, error) : NULL;
    return *path || !root;
}

static char *nearest_index(GError **error)
{
    g_autofree char *working = working_directory(error);
    if (!working)
        return NULL;
    g_autofree char *folder = nearest_indexed_folder(working);
    if (folder)
        return checked_index_in(folder, error);
    g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX,
                "no index in %s or any folder above it; run 'sextant index' at the top of "
                "your source tree, or name an index with --db or $SEXTANT_DB",
                working);
    return NULL;
}

char *index_locate(struct index_choice choice, GError **error)
{
    if (named_index(choice))
        return g_strdup(named_index(choice));
    struct configuration configuration = {0};
    char *path = NULL;
    bool ok = configuration_locate(&configuration, choice, error) &&
              index_configured(&configuration, &path, error);
    configuration_clear(&configuration);
    return path || !ok ? path : nearest_index(error);
}

/* The file that is for `tree`: one at or above it, else one at or above the working directory. */
static bool locate_for_tree(struct configuration *configuration, struct index_choice choice,
                            const char *tree, GError **error)
{
    g_autofree char *start = g_canonicalize_filename(tree, NULL);
    if (!named_configuration(choice) && !read_nearest(configuration, start, error))
        return false;
    if (configuration_is_for(configuration, tree))
        return true;
    configuration_clear(configuration);
    if (!configuration_locate(configuration, choice, error))
        return false;
    if (!configuration_is_for(configuration, tree))
        configuration_clear(configuration);
    return true;
}

bool index_locate_for_update(struct update_location *location, struct index_choice choice,
                             const char *tree, GError **error)
{
    struct configuration *file = &location->configuration;
    if (tree ? !locate_for_tree(file, choice, tree, error)
             : !configuration_locate(file, choice, error))
        return false;
    const char *named = named_index(choice);
    const char *db = named ? named : settings_text(&file->settings, SETTING_DB);
    if ((!named && !configuration_permits(file, SETTING_DB, error)) ||
        (!tree && (!named || access(named, F_OK) != 0) &&
         !configuration_permits(file, SETTING_ROOT, error)))
        return false;
    /* A file that we merely came across must not claim an index that the user named. */
    location->root_is_found = !tree && file->tree && (!named || access(named, F_OK) != 0);
    if (!tree && (!named || !file->tree))
        tree = settings_text(&file->settings, SETTING_ROOT);
    location->root = g_strdup(tree);
    location->default_root = g_strdup(tree ? tree : file->tree);
    if (!location->default_root) {
        g_autofree char *working = working_directory(error);
        if (!working)
            return false;
        char *nearest = db ? NULL : nearest_indexed_folder(working);
        location->default_root = nearest ? nearest : g_steal_pointer(&working);
    }
    location->default_root_is_guess = db && (named || !file->tree);
    location->index_path = db ? g_strdup(db) : checked_index_in(location->default_root, error);
    return location->index_path != NULL;
}

bool update_location_use_shard(struct update_location *location, struct index_choice choice,
                               unsigned number, unsigned count, GError **error)
{
    if (named_index(choice))
        return true;
    g_autofree char *index_path = location->index_path;
    struct slice folder = path_folder(index_path);
    location->index_path =
        g_strdup_printf("%.*sshard-%u-of-%u.db", (int)folder.length, folder.data, number, count);
    /* Nobody chose this name, so a link that has it may have come with a checkout. */
    return !g_file_test(location->index_path, G_FILE_TEST_IS_SYMLINK) ||
           fail(error, ERROR_INVALID, "%s is a link; if you made it, name the shard with --db",
                location->index_path);
}

char *configuration_passed_over(const char *root)
{
    struct configuration above = {0};
    bool has_excludes = read_nearest(&above, root, NULL) &&
                        above.settings.values[SETTING_EXCLUDE] && path_inside(above.tree, root) &&
                        !configuration_is_for(&above, root);
    char *path = has_excludes ? g_strdup(above.path) : NULL;
    configuration_clear(&above);
    return path;
}

void update_location_clear(struct update_location *location)
{
    g_free(location->index_path);
    g_free(location->root);
    g_free(location->default_root);
    configuration_clear(&location->configuration);
}
