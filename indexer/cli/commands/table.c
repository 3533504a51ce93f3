#include "cli/commands/table.h"

#include "cmdline/parameters.h"

const struct command *const lookup_commands[] = {
    &def_command,
    &show_command,
    &refs_command,
    &callers_command,
    &callees_command,
    &implementations_command,
    &paths_command,
    &includes_command,
    &includers_command,
    &info_command,
    &grep_command,
    &search_command,
    &symbols_command,
    &complete_command,
    &changes_command,
    &revisions_command,
    &hot_command,
    &coverage_command,
    NULL,
};

const struct command *served_command_named(const char *name, enum option_flag offer, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const struct command *const *each = lookup_commands; *each; each++) {
        if ((*each)->withheld & offer)
            continue;
        if (strcmp((*each)->name, name) == 0)
            return *each;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*each)->name);
    }
    g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "unknown command '%s'; choose from %s", name,
                known->str);
    return NULL;
}

json_t *served_commands_json(enum option_flag offer)
{
    json_t *commands = json_array();
    for (const struct command *const *each = lookup_commands; *each; each++) {
        const struct command *command = *each;
        if (!(command->withheld & offer))
            json_array_append_new(
                commands, json_pack("{ssssso}", "name", command->name, "description",
                                    command->description ? command->description : command->summary,
                                    "inputSchema", parameters_schema(command, offer)));
    }
    return commands;
}
