#include "config/saved_settings.h"

#include "config/confinement.h"

void saved_settings_clear(struct saved_settings *saved_settings)
{
    settings_clear(&saved_settings->configured);
    settings_clear(&saved_settings->given);
    g_clear_pointer(&saved_settings->file, g_free);
}

/* Whether the file's value could have a run read more than the option lets it. */
static bool may_widen(const struct settings *given, const struct settings *file,
                      enum setting setting)
{
    enum setting_type type = setting_specs[setting].type;
    if (type == TYPE_PATH || type == TYPE_TEXT)
        return true;
    if (setting == SETTING_GITIGNORE)
        return !settings_number(file, setting);
    return (setting == SETTING_MAX_FILE_SIZE ||
            (type == TYPE_SWITCH && setting != SETTING_PROJECTS)) &&
           settings_number(file, setting) >= settings_number(given, setting);
}

void saved_settings_configure(struct saved_settings *saved_settings,
                              const struct configuration *file)
{
    const struct settings *now = &file->settings;
    bool is_found = file->tree != NULL;
    bool is_same = g_strcmp0(saved_settings->file, file->path) == 0;
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (settings_agree(&saved_settings->configured, now, setting))
            continue;
        is_same &= !setting_specs[setting].is_remembered;
        if (now->values[setting] && setting_specs[setting].type != TYPE_LIST &&
            !(is_found && may_widen(&saved_settings->given, now, setting)))
            settings_unset(&saved_settings->given, setting);
        settings_unset(&saved_settings->configured, setting);
        settings_copy(&saved_settings->configured, now, setting);
    }
    /* A file that was named once is trusted until it changes. */
    saved_settings->is_named = !is_found || (saved_settings->is_named && is_same);
    g_free(saved_settings->file);
    saved_settings->file = g_strdup(file->path);
}

bool saved_settings_confine(struct saved_settings *saved_settings, const char *root, GError **error)
{
    g_autofree char *own = g_path_get_dirname(saved_settings->file ? saved_settings->file : root);
    /* The tree may have moved since. */
    const char *folder = saved_settings->file && path_is_confined(root, own) ? own : root;
    for (enum setting setting = 0; !saved_settings->is_named && setting < SETTING_COUNT;
         setting++) {
        if (!setting_specs[setting].is_remembered ||
            setting_is_confined(&saved_settings->configured, setting, folder))
            continue;
        if (!saved_settings->given.values[setting]) {
            setting_refuse_unconfined(setting, error);
            if (saved_settings->file && g_file_test(saved_settings->file, G_FILE_TEST_EXISTS))
                g_prefix_error(error, "%s: ", saved_settings->file);
            else
                g_prefix_error(error, "the index remembers a sextant.conf (see --forget %s): ",
                               setting_specs[setting].key);
            return false;
        }
        settings_unset(&saved_settings->configured, setting);
    }
    return true;
}

void saved_settings_give(struct saved_settings *saved_settings, const struct settings *options)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (options->values[setting])
            settings_unset(&saved_settings->given, setting);
        settings_copy(&saved_settings->given, options, setting);
    }
}

void saved_settings_forget(struct saved_settings *saved_settings, enum setting setting)
{
    settings_unset(&saved_settings->configured, setting);
    settings_unset(&saved_settings->given, setting);
}

void saved_settings_settle(const struct saved_settings *saved_settings, struct settings *settings)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        settings_copy(settings, &saved_settings->configured, setting);
        settings_copy(settings, &saved_settings->given, setting);
    }
}
