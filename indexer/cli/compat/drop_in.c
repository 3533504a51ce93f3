#include "cli/compat/drop_in.h"

#include "base/path.h"
#include "cli/help.h"
#include "cli/index_location.h"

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
    const struct command prefix = {.name = command->name, .options = BIT(OPTION_DB)};
    struct arguments arguments = {0};
    g_autoptr(GError) error = NULL;
    bool ok = arguments_parse(&arguments, &prefix, place, argv, &error);
    bool wants_help = arguments_have(&arguments, OPTION_HELP);
    if (arguments_have(&arguments, OPTION_DB))
        g_setenv("SEXTANT_DB", arguments_value(&arguments, OPTION_DB), TRUE);
    configuration_choose(arguments_value(&arguments, OPTION_CONFIG));
    arguments_clear(&arguments);
    if (!ok)
        return (int)help_usage_error(command, error);
    return wants_help ? command->drop_in(2, (char *[]){argv[place], "--help", NULL})
                      : command->drop_in(argc - place, argv + place);
}
