/* The program `sextant`: picks the command. */
#include "cli/compat/drop_in.h"
#include "cli/request/run.h"
#include "cmdline/help.h"
#include "cmdline/spelling.h"
#include "util/process.h"

#include <errno.h>
#include <unistd.h>

static const struct command *const commands[] = {
    &index_command,  &def_command,     &refs_command,     &callers_command, &callees_command,
    &info_command,   &grep_command,    &search_command,   &symbols_command, &complete_command,
    &import_command, &imports_command, &coverage_command, &hot_command,     &serve_command,
    &status_command, &check_command,   &snapshot_command, &export_command,  &tags_command,
    &lsp_command,    &global_command,  &gtags_command,    &cscope_command,
};

static const struct command *command_named(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        names[i] = commands[i]->name;
    }
    const char *nearest = spelling_nearest(name, names, G_N_ELEMENTS(names));
    if (nearest)
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "unknown command '%s'; did you mean '%s'?",
                    name, nearest);
    else
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "unknown command '%s'", name);
    return NULL;
}

/* The indexer and the servers are programs of their own, so that a lookup loads none of their
 * libraries. Returns only on failure. */
static enum exit_status become(const char *name, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *program = argv[0] = program_find(name, &error);
    if (!program)
        return message_error(error);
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
        return become(command->program, argv);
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
    if (place == argc || (place == argc - 1 && strcmp(argv[place], "help") == 0))
        return help_overview(commands, G_N_ELEMENTS(commands));

    const char *name = argv[place];
    if (strcmp(name, "help") == 0)
        return dispatch(argv[place + 1], 1, 3,
                        (char *[]){argv[0], argv[place + 1], "--help", NULL});
    return dispatch(name, place, argc, argv);
}
