#include "config/confinement.h"

#include "util/path.h"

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
        if (lstat(start, &status) == 0 || strcmp(path_name(start), "..") == 0)
            return false;
        start[path_folder(start).length - 1] = 0;
    }
    return path_inside(real_folder, real) != NULL;
}

bool index_is_confined(const char *index_path, const char *folder)
{
    /* The other files are never opened through a link. */
    g_autofree char *real = realpath(index_path, NULL);
    g_autofree char *imports = g_strconcat(real ? real : index_path, "-imports", NULL);
    return path_is_confined(index_path, folder) && path_is_confined(imports, folder);
}

bool setting_is_confined(const struct settings *settings, enum setting setting, const char *folder)
{
    const char *const *values = settings_list(settings, setting);
    if (!values)
        return true;
    switch (setting) {
    case SETTING_LISTEN:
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
