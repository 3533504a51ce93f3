/* The program `sextant`: picks the command. */
#include "cli/commands/table.h"
#include "cli/compat/drop_in.h"
#include "cli/request/run.h"
#include "cmdline/help.h"
#include "cmdline/spelling.h"
#include "util/process.h"

#include <errno.h>
#include <unistd.h>

static const struct command *const other_commands[] = {
    &merge_command, &import_command,   &imports_command, &serve_command,  &status_command,
    &check_command, &snapshot_command, &export_command,  &tags_command,   &lsp_command,
    &mcp_command,   &global_command,   &gtags_command,   &cscope_command,
};

/* In the order of --help. */
static GPtrArray *all_commands(void)
{
    GPtrArray *commands = g_ptr_array_new();
    g_ptr_array_add(commands, (void *)&index_command);
    for (const struct command *const *each = lookup_commands; *each; each++)
        g_ptr_array_add(commands, (void *)*each);
    for (size_t i = 0; i < G_N_ELEMENTS(other_commands); i++)
        g_ptr_array_add(commands, (void *)other_commands[i]);
    return commands;
}

static const struct command *command_named(const char *name, GError **error)
{
    g_autoptr(GPtrArray) commands = all_commands();
    g_autofree const char **names = g_new(const char *, commands->len);
    for (guint i = 0; i < commands->len; i++) {
        const struct command *command = commands->pdata[i];
        if (strcmp(command->name, name) == 0)
            return command;
        names[i] = command->name;
    }
    const char *nearest = spelling_nearest(name, names, commands->len);
    if (nearest)
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "unknown command '%s'; did you mean '%s'?",
                    name, nearest);
    else
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "unknown command '%s'", name);
    return NULL;
}

/* The indexer and the servers are programs of their own, so that a lookup loads none of their
 * libraries. Returns only on failure. */
static enum exit_status become(const struct command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *program = program_find(command->program, &error);
    if (!program)
        return message_error(error);
    /* Two commands share a program, which tells them apart by this. */
    argv[0] = command == &merge_command ? (char *)command->name : program;
    execv(program, argv);
    message_print("cannot run %s: %s", program, g_strerror(errno));
    return EXIT_TROUBLE;
}

/* argv[place] is the name, or a link that stands for it. */
static int dispatch(const char *name, int place, int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    const struct command *command = command_named(name, &error);
    if (!command)
        return help_usage_error(NULL, error);
    if (command->drop_in)
        return place ? drop_in_run(command, place, argc, argv) : command->drop_in(argc, argv);

    /* The command gets the options from both sides of its name. */
    memmove(argv + place, argv + place + 1, (size_t)(argc - place) * sizeof *argv);
    if (command->program)
        return become(command, argv);
    return help_or_run(command, argc - 1, argv, session_run);
}

int main(int argc, char **argv)
{
    const char *linked = argc ? drop_in_of_link(argv[0]) : NULL;
    if (linked)
        return dispatch(linked, 0, argc, argv);

    g_autoptr(GError) error = NULL;
    bool wants_version = false;
    int place = arguments_find_command(argc, argv, &wants_version, &error);
    if (place < 0)
        return help_usage_error(NULL, error);
    if (wants_version)
        return help_version();
    if (place == argc || (place == argc - 1 && strcmp(argv[place], "help") == 0)) {
        g_autoptr(GPtrArray) commands = all_commands();
        return help_overview((const struct command *const *)commands->pdata, commands->len);
    }

    const char *name = argv[place];
    if (strcmp(name, "help") == 0)
        return dispatch(argv[place + 1], 1, 3,
                        (char *[]){argv[0], argv[place + 1], "--help", NULL});
    return dispatch(name, place, argc, argv);
}
