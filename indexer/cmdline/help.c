#include "cmdline/help.h"

#include "cmdline/output.h"
#include "config/index_location.h"

#include <stdio.h>

static const char overview_ending[] =
    "\n"
    "Examples:\n"
    "  sextant index ~/src/linux          index a tree, or bring its index up to date\n"
    "  sextant def kmalloc                where is it defined?\n"
    "  sextant refs jiffies --access write\n"
    "  sextant serve                      browse at http://127.0.0.1:8080/\n"
    "\n"
    "The index is --db FILE, else $SEXTANT_DB, else the one that sextant.conf names, else the\n"
    "nearest .sextant/index.db.\n"
    "Exit status: 0 found or done, 1 nothing found, 2 error.\n"
    "'sextant COMMAND --help' shows a command's options; 'sextant --version' the version.\n";

static enum exit_status print(const char *text)
{
    struct output output;
    output_open(&output);
    g_string_append(output.text, text);
    return output_close(&output, EXIT_DONE);
}

static char *synopsis(const struct command *command)
{
    if (!command->operand)
        return g_strdup(command->name);
    return g_strdup_printf(command->operand_is_optional ? "%s [%s]" : "%s %s", command->name,
                           command->operand);
}

enum exit_status help_overview(const struct command *const *commands, size_t count)
{
    g_autoptr(GString) text =
        g_string_new("Usage: sextant COMMAND [OPTIONS]\n\n"
                     "Finds where names are defined and used, in C, C++ and more.\n\n"
                     "Commands:\n");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *usage = synopsis(commands[i]);
        g_string_append_printf(text, "  %-16s  %s\n", usage, commands[i]->summary);
    }
    g_string_append(text, overview_ending);
    return print(text->str);
}

enum exit_status help_version(void)
{
    return print("sextant " SEXTANT_VERSION "\n");
}

static void append_option(GString *text, const struct option_spec *spec)
{
    enum { OPTION_WIDTH = 23 };
    g_autoptr(GString) form = g_string_new(NULL);
    if (spec->letter)
        g_string_append_printf(form, "-%c, ", spec->letter);
    g_string_append_printf(form, "--%s %s", spec->name, spec->value ? spec->value : "");
    g_string_append_printf(text, "  %-*s", OPTION_WIDTH, g_strchomp(form->str));
    if (strlen(form->str) + 2 > OPTION_WIDTH)
        g_string_append_printf(text, "\n  %*s", OPTION_WIDTH, "");
    g_string_append_printf(text, "%s\n", spec->help);
}

static enum exit_status help_command(const struct command *command)
{
    g_autofree char *usage = synopsis(command);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Usage: sextant %s [OPTIONS]\n\n%c%s.\n\nOptions:\n", usage,
                    g_ascii_toupper(command->summary[0]), command->summary + 1);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (command_line_takes(command, id))
            append_option(text, &option_specs[id]);
    g_string_append_printf(text, "\nExamples:\n%s", command->examples);
    return print(text->str);
}

enum exit_status help_usage_error(const struct command *command, const GError *error)
{
    message_error(error);
    if (command)
        fprintf(stderr, "See 'sextant %s --help'.\n", command->name);
    else
        fputs("See 'sextant --help'.\n", stderr);
    return EXIT_TROUBLE;
}

enum exit_status help_or_run(const struct command *command, int argc, char **argv,
                             command_runner *run)
{
    struct arguments arguments = {0};
    g_autoptr(GError) error = NULL;
    enum exit_status status;
    if (!arguments_parse(&arguments, command, argc, argv, &error))
        status = help_usage_error(command, error);
    else if (arguments_have(&arguments, OPTION_HELP))
        status = help_command(command);
    else if (arguments_have(&arguments, OPTION_VERSION))
        status = help_version();
    else
        status = run(command, &arguments);
    arguments_clear(&arguments);
    return status;
}
