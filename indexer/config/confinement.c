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

/* What may be a path in a compiler's flag. */
static const char *flag_value(const char *flag)
{
    static const char *const options[] = {
        "@",           "-I=",          "-I",         "-F",
        "-B",          "-include-pch", "-include",   "-imacros",
        "-isystem",    "-iquote",      "-idirafter", "-isysroot",
        "--sysroot=",  "--sysroot",    "-iprefix",   "-iwithprefixbefore",
        "-iwithprefix"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (g_str_has_prefix(flag, options[i]))
            return flag + strlen(options[i]);
    const char *equals = strchr(flag, '=');
    return g_str_has_prefix(flag, "-D") ? "" : *flag == '-' && equals ? equals + 1 : flag;
}

/* Flags are relative to the root. A response file could hold any. */
static bool flags_are_confined(const char *flags, const char *root, const char *folder)
{
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(flags, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, ",", g_str_has_prefix(*word, "-W") ? -1 : 1);
        for (char **part = parts; *part; part++) {
            const char *value = flag_value(*part);
            g_autofree char *path = g_build_filename(*value == '/' ? "/" : root, value, NULL);
            if (**part == '@' || !path_is_confined(path, folder))
                return false;
        }
    }
    return true;
}

bool setting_is_confined(const struct settings *settings, enum setting setting, const char *folder)
{
    const char *const *values = settings_list(settings, setting);
    const char *root = settings_text(settings, SETTING_ROOT);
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
    case SETTING_CLANG_FLAGS:
        return flags_are_confined(*values, root ? root : folder, folder);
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
