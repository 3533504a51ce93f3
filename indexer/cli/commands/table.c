#include "cli/commands/table.h"

const struct command *const lookup_commands[] = {
    &def_command,
    &show_command,
    &refs_command,
    &callers_command,
    &callees_command,
    &info_command,
    &grep_command,
    &search_command,
    &symbols_command,
    &complete_command,
    &hot_command,
    &coverage_command,
    NULL,
};

const struct command *served_command_named(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const struct command *const *each = lookup_commands; *each; each++) {
        if (!(*each)->description)
            continue;
        if (strcmp((*each)->name, name) == 0)
            return *each;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*each)->name);
    }
    g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "unknown command '%s'; choose from %s", name,
                known->str);
    return NULL;
}
