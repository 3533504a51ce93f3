#include "cli/commands/index_options.h"

#include <string.h>

static const char *without_no(const char *name)
{
    return g_str_has_prefix(name, "no-") ? name + strlen("no-") : name;
}

static bool read_option(const struct option_spec *spec, const GPtrArray *values,
                        struct settings *options, GError **error)
{
    const char *key = without_no(spec->name);
    enum setting setting = setting_named(key);
    for (guint i = 0; setting != SETTING_COUNT && i < values->len; i++) {
        const char *value = spec->value ? values->pdata[i] : key == spec->name ? "yes" : "no";
        /* A pipe will not be there for the next run, whatever it is called. */
        if (setting == SETTING_FILES_FROM &&
            (g_str_has_prefix(value, "/dev/") || !g_file_test(value, G_FILE_TEST_IS_REGULAR)))
            value = "-";
        if (settings_set(options, setting, value, NULL, error))
            continue;
        if (spec->letter)
            g_prefix_error(error, "-%c ", spec->letter);
        else
            g_prefix_error(error, "--%s ", spec->name);
        return false;
    }
    return true;
}

static bool mark_forgotten(const char *name, bool forget[SETTING_COUNT], GError **error)
{
    g_autoptr(GString) keys = g_string_new("all");
    bool is_known = false;
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const struct setting_spec *spec = &setting_specs[setting];
        if (!spec->is_remembered)
            continue;
        g_string_append_printf(keys, ", %s", spec->key);
        if (strcmp(name, "all") == 0 || strcmp(without_no(name), spec->key) == 0)
            is_known = forget[setting] = true;
    }
    return is_known || fail(error, ERROR_INVALID, "no setting '%s' is remembered; choose from %s",
                            name, keys->str);
}

bool index_options_read(const struct arguments *arguments, struct settings *options,
                        bool forget[SETTING_COUNT], GError **error)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (arguments->values[id] &&
            !read_option(&option_specs[id], arguments->values[id], options, error))
            return false;
    g_auto(GStrv) names = arguments_list(arguments, OPTION_FORGET);
    for (char **name = names; *name; name++)
        if (!mark_forgotten(*name, forget, error))
            return false;
    return true;
}
