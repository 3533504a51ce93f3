#include "config/configuration.h"

#include "config/confinement.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIZE_MAX_BYTES = 1 << 20 };

void configuration_clear(struct configuration *configuration)
{
    g_clear_pointer(&configuration->path, g_free);
    g_clear_pointer(&configuration->tree, g_free);
    settings_clear(&configuration->settings);
}

bool configuration_read(struct configuration *configuration, const char *path, GError **error)
{
    struct stat status;
    if (access(path, R_OK) != 0 || stat(path, &status) != 0)
        return fail(error, ERROR_FAILED, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > SIZE_MAX_BYTES)
        return fail(error, ERROR_INVALID, "cannot read %s: it must be a file of at most 1 MB",
                    path);
    g_autofree char *text = NULL;
    size_t length;
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    if (strlen(text) != length)
        return fail(error, ERROR_INVALID, "%s holds a NUL byte; save it as UTF-8", path);
    configuration->path = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(configuration->path);
    return settings_parse(&configuration->settings, text, path, folder, error);
}

bool configuration_read_in(struct configuration *configuration, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CONFIGURATION_NAME, NULL);
    if (access(path, F_OK) != 0)
        return true;
    if (!path_is_confined(path, folder))
        return fail(error, ERROR_INVALID,
                    "%s is a link that leaves its folder; if you trust it, name it with --config "
                    "or $SEXTANT_CONFIG",
                    path);
    if (!configuration_read(configuration, path, error))
        return false;
    const char *root = settings_text(&configuration->settings, SETTING_ROOT);
    configuration->tree = root ? g_strdup(root) : g_path_get_dirname(configuration->path);
    return true;
}

bool configuration_is_for(const struct configuration *configuration, const char *root)
{
    struct stat meant;
    struct stat given;
    if (!configuration->tree)
        return configuration->path != NULL;
    return stat(configuration->tree, &meant) == 0 && stat(root, &given) == 0 &&
           meant.st_dev == given.st_dev && meant.st_ino == given.st_ino;
}

bool configuration_permits(const struct configuration *configuration, enum setting setting,
                           GError **error)
{
    g_autofree char *folder = configuration->tree ? g_path_get_dirname(configuration->path) : NULL;
    if (!folder || setting_is_confined(&configuration->settings, setting, folder))
        return true;
    setting_refuse_unconfined(setting, error);
    configuration_blame(configuration, setting, error);
    return false;
}

void configuration_blame(const struct configuration *configuration, enum setting setting,
                         GError **error)
{
    g_prefix_error(error, "%s:%u: ", configuration->path, configuration->settings.lines[setting]);
}
