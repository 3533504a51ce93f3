#include "cli/compat/drop_in.h"

#include "cmdline/help.h"
#include "config/index_location.h"
#include "util/message.h"
#include "util/path.h"
#include "util/process.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

struct index_choice drop_in_index;

const char *drop_in_of_link(const char *program)
{
    static const char *const links[] = {"global", "gtags", "cscope", NULL};
    const char *name = path_name(program);
    return strcmp(name, "gtags-cscope") == 0 ? "cscope"
           : g_strv_contains(links, name)    ? name
                                             : NULL;
}

int drop_in_run(const struct command *command, int place, int argc, char **argv)
{
    const struct command prefix = {.name = command->name, .options = "db"};
    struct arguments arguments = {0};
    g_autoptr(GError) error = NULL;
    bool ok = arguments_parse(&arguments, &prefix, place, argv, &error);
    bool wants_help = arguments_have(&arguments, OPTION_HELP);
    drop_in_index = arguments_index(&arguments);
    int status = !ok          ? (int)help_usage_error(command, error)
                 : wants_help ? command->drop_in(2, (char *[]){argv[place], "--help", NULL})
                              : command->drop_in(argc - place, argv + place);
    arguments_clear(&arguments);
    return status;
}

char **drop_in_environment(void)
{
    char **environment = g_get_environ();
    if (drop_in_index.db)
        environment = g_environ_setenv(environment, "SEXTANT_DB", drop_in_index.db, TRUE);
    if (drop_in_index.config)
        environment = g_environ_setenv(environment, "SEXTANT_CONFIG", drop_in_index.config, TRUE);
    return environment;
}

bool indexing_run(const char *const *arguments)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    g_autoptr(GError) error = NULL;
    g_autofree char *program = program_find("sextant-index", &error);
    g_ptr_array_add(argv, program);
    for (; *arguments; arguments++)
        g_ptr_array_add(argv, (char *)*arguments);
    g_auto(GStrv) environment = drop_in_environment();
    int status = 0;
    if (!program || !g_spawn_sync(NULL, (char **)argv->pdata, environment,
                                  G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                                  NULL, NULL, NULL, NULL, &status, &error)) {
        message_error(error);
        return false;
    }
    if (WIFSIGNALED(status))
        message_print("sextant-index was ended: %s", g_strsignal(WTERMSIG(status)));
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_DONE;
}

bool indexing_update_path(const char *index_path, const char *path)
{
    return indexing_run((const char *[]){"--quiet", "--db", index_path, "--only", path, NULL});
}
