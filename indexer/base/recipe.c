#include "base/recipe.h"

#include "base/confinement.h"

void recipe_clear(struct recipe *recipe)
{
    settings_clear(&recipe->configured);
    settings_clear(&recipe->given);
    g_clear_pointer(&recipe->file, g_free);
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

void recipe_configure(struct recipe *recipe, const struct configuration *file)
{
    const struct settings *now = &file->settings;
    bool is_found = file->tree != NULL;
    bool is_same = g_strcmp0(recipe->file, file->path) == 0;
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (settings_agree(&recipe->configured, now, setting))
            continue;
        is_same &= !setting_specs[setting].is_remembered;
        if (now->values[setting] && setting_specs[setting].type != TYPE_LIST &&
            !(is_found && may_widen(&recipe->given, now, setting)))
            settings_unset(&recipe->given, setting);
        settings_unset(&recipe->configured, setting);
        settings_copy(&recipe->configured, now, setting);
    }
    /* A file that was named once is trusted until it changes. */
    recipe->is_named = !is_found || (recipe->is_named && is_same);
    g_free(recipe->file);
    recipe->file = g_strdup(file->path);
}

bool recipe_confine(struct recipe *recipe, const char *root, GError **error)
{
    g_autofree char *own = g_path_get_dirname(recipe->file ? recipe->file : root);
    /* The tree may have moved since. */
    const char *folder = recipe->file && path_is_confined(root, own) ? own : root;
    for (enum setting setting = 0; !recipe->is_named && setting < SETTING_COUNT; setting++) {
        if (!setting_specs[setting].is_remembered ||
            setting_is_confined(&recipe->configured, setting, folder))
            continue;
        if (!recipe->given.values[setting]) {
            setting_refuse_unconfined(setting, error);
            if (recipe->file && g_file_test(recipe->file, G_FILE_TEST_EXISTS))
                g_prefix_error(error, "%s: ", recipe->file);
            else
                g_prefix_error(error, "the index remembers a sextant.conf (see --forget %s): ",
                               setting_specs[setting].key);
            return false;
        }
        settings_unset(&recipe->configured, setting);
    }
    return true;
}

void recipe_give(struct recipe *recipe, const struct settings *options)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (options->values[setting])
            settings_unset(&recipe->given, setting);
        settings_copy(&recipe->given, options, setting);
    }
}

void recipe_forget(struct recipe *recipe, enum setting setting)
{
    settings_unset(&recipe->configured, setting);
    settings_unset(&recipe->given, setting);
}

void recipe_settle(const struct recipe *recipe, struct settings *settings)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        settings_copy(settings, &recipe->configured, setting);
        settings_copy(settings, &recipe->given, setting);
    }
}
