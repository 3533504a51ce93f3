#include "preproc/dotconfig.h"

#include "facts/kconfig.h"
#include "preproc/assumptions.h"
#include "util/lines.h"

bool dotconfig_is_named_by(const char *item)
{
    char stop = item[strcspn(item, "./=")];
    return *item != '@' && stop != '=' && (stop || g_str_has_suffix(item, "defconfig"));
}

static void add_setting(GStrvBuilder *items, struct option_setting setting)
{
    g_autofree char *value = g_strndup(setting.value.data, setting.value.length);
    if (*value != '"')
        value[strcspn(value, " \t#")] = '\0';
    bool is_plain = (strlen(value) == 1 && strchr("ymn", *value)) ||
                    (*value && condition_value(NULL, value).is_known);
    g_autofree char *item = g_strdup_printf("%.*s=%s", (int)setting.name.length, setting.name.data,
                                            is_plain ? value : "\"\"");
    g_strv_builder_add(items, item);
}

bool dotconfig_add_items(const char *path, struct slice text, GStrvBuilder *items, GError **error)
{
    bool has_setting = false;
    size_t number = 1;
    for (size_t at = bom_length(text); at < text.length; at = next_line_from(text, at), number++) {
        g_autofree char *line = g_strstrip(g_strndup(text.data + at, line_end_from(text, at) - at));
        struct option_setting setting = option_setting_of(slice_of(line));
        if (setting.name.length)
            add_setting(items, setting);
        else if (*line && *line != '#')
            return fail(error, ERROR_INVALID,
                        "cannot assume %s: line %zu is neither CONFIG_NAME=VALUE nor a comment",
                        path, number);
        else if (!has_setting && g_str_has_prefix(line, "# Automatically generated"))
            g_strv_builder_add(items, ASSUME_NO_OTHER_OPTION);
        has_setting |= setting.name.length > 0;
    }
    return has_setting || fail(error, ERROR_INVALID, "cannot assume %s: it sets no option", path);
}
