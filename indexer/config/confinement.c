#include "config/confinement.h"

#include "util/path.h"
#include "util/side_files.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

bool path_is_confined(const char *path, const char *folder)
{
    char real_folder[PATH_MAX];
    char real[PATH_MAX];
    if (!g_path_is_absolute(path) || !realpath(folder, real_folder))
        return false;
    g_autofree char *start = g_strdup(path);
    while (!realpath(*start ? start : "/", real)) {
        struct stat status;
        if (lstat(start, &status) == 0 || strcmp(path_name(start), "..") == 0 ||
            name_is_version_control(path_name(start)))
            return false;
        start[path_folder(start).length - 1] = 0;
    }
    const char *inside = path_inside(real_folder, real);
    g_auto(GStrv) names = g_strsplit(inside ? inside : "", "/", -1);
    for (char **name = names; *name; name++)
        if (name_is_version_control(*name))
            return false;
    return inside != NULL;
}

/* Whether `path` is spelled as inside `folder`, with no link on the way from there. */
static bool is_plainly_inside(const char *path, const char *folder)
{
    const char *inside = path_inside(folder, path);
    g_autofree char *part = g_strdup(path);
    for (; inside && strlen(part) > (size_t)(inside - path); *strrchr(part, '/') = 0) {
        const char *name = path_name(part);
        if (strcmp(name, "..") == 0 || name_is_version_control(name) ||
            g_file_test(part, G_FILE_TEST_IS_SYMLINK))
            return false;
    }
    return inside != NULL;
}

bool index_is_confined(const char *index_path, const char *folder)
{
    /* Every lookup comes here, and resolving links takes a system call for each folder. */
    g_autofree char *beside = g_strconcat(index_path, IMPORTS_SUFFIX, NULL);
    if (is_plainly_inside(index_path, folder) && !g_file_test(beside, G_FILE_TEST_IS_SYMLINK))
        return true;
    /* The other files are never opened through a link. */
    g_autofree char *real = realpath(index_path, NULL);
    g_autofree char *imports = g_strconcat(real ? real : index_path, IMPORTS_SUFFIX, NULL);
    return path_is_confined(index_path, folder) && path_is_confined(imports, folder);
}

bool setting_is_confined(const struct settings *settings, enum setting setting, const char *folder)
{
    const char *const *values = settings_list(settings, setting);
    if (!values)
        return true;
    switch (setting) {
    case SETTING_LISTEN:
    case SETTING_REVISIONS:
        return false;
    case SETTING_FOLLOW_LINKS:
        return !settings_number(settings, setting);
    case SETTING_GITIGNORE:
        return settings_number(settings, setting);
    case SETTING_DB:
        return index_is_confined(*values, folder);
    default:
        for (; setting_specs[setting].type == TYPE_PATH && *values; values++)
            if (!path_is_confined(*values, folder))
                return false;
        return true;
    }
}

bool setting_refuse_unconfined(enum setting setting, GError **error)
{
    const char *key = setting_specs[setting].key;
    g_autofree char *option =
        setting == SETTING_ROOT
            ? g_strdup("the tree to 'sextant index'")
            : g_strconcat(setting == SETTING_GITIGNORE ? "--no-" : "--", key, NULL);
    return fail(error, ERROR_INVALID,
                "this '%s' is refused, since a sextant.conf that is merely found may only narrow "
                "or describe what is under its own folder; if you trust the file, name it with "
                "--config or $SEXTANT_CONFIG, or else give %s",
                key, option);
}
