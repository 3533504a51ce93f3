#include "base/recipe.h"

void recipe_clear(struct recipe *recipe)
{
    settings_clear(&recipe->configured);
    settings_clear(&recipe->given);
}

void recipe_configure(struct recipe *recipe, const struct settings *file)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (settings_agree(&recipe->configured, file, setting))
            continue;
        if (file->values[setting] && setting_specs[setting].type != TYPE_LIST)
            settings_unset(&recipe->given, setting);
        settings_unset(&recipe->configured, setting);
        settings_copy(&recipe->configured, file, setting);
    }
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
