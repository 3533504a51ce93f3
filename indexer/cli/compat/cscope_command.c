/* The options of cscope, and its two line modes. */
#include "cli/compat/cscope.h"
#include "cmdline/command.h"
#include "cmdline/help.h"
#include "cmdline/output.h"
#include "util/path.h"

#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: sextant cscope [OPTIONS] [FILE...]\n"
    "\n"
    "Stand in for cscope's line mode, or for gtags-cscope's through a link of that name.\n"
    "\n"
    "Options:\n"
    "  -b                     index the working directory, write cscope.out, and stop\n"
    "  -d                     do not update the index first\n"
    "  -L                     answer one query\n"
    "  -l                     answer queries from stdin, each a digit and a pattern\n"
    "  -0 PATTERN             find a symbol; 1 its definition, 2 its callees, 3 its callers,\n"
    "                         4 text, 6 a regular expression, 7 a file, 8 the files that\n"
    "                         include one, 9 assignments\n"
    "  -C                     ignore case\n"
    "  -f FILE                use FILE in place of cscope.out; it may also be an index\n"
    "  -i FILE                index the files listed in FILE, in place of cscope.files\n"
    "  -I DIR                 with a list, also index the headers that it includes from DIR\n"
    "  -P PATH                put PATH before the paths of queries 4 and 6\n"
    "  -v                     with -L, print the number of lines first\n"
    "  -a                     as gtags-cscope, print absolute paths\n"
    "\n"
    "What -k, -q, -R, -U and -u ask for always holds; -c, -p and -T change nothing.\n"
    "Exit status: 0 done, 1 error.\n"
    "\n"
    "Examples:\n"
    "  sextant cscope -b\n"
    "  sextant cscope -dL -3 kmalloc\n";

enum request { REQUEST_WORK, REQUEST_HELP, REQUEST_VERSION, REQUEST_REFUSED };

static enum request refuse(const char *problem, const char *option, int letter)
{
    g_autofree char *name = letter ? g_strdup_printf("-%c", letter) : g_strdup(option);
    message_print("option '%s' %s; see 'sextant cscope --help'", name, problem);
    return REQUEST_REFUSED;
}

/* False if the letter means nothing here. */
static bool take_option(struct cscope_options *options, int letter)
{
    if (g_ascii_isdigit(letter)) {
        options->field = (enum cscope_field)(letter - '0');
        options->pattern = optarg;
    }
    if (letter == 'I')
        g_ptr_array_add(options->include_folders, optarg);
    options->reference_file = letter == 'f' ? optarg : options->reference_file;
    options->name_file = letter == 'i' ? optarg : options->name_file;
    options->prefix = letter == 'P' ? optarg : options->prefix;
    options->wants_absolute |= letter == 'a';
    options->builds_only |= letter == 'b';
    options->ignores_case |= letter == 'C';
    options->skips_update |= letter == 'd';
    options->is_one_shot |= letter == 'L';
    options->is_interactive |= letter == 'l';
    options->is_verbose |= letter == 'v';
    if (letter == 'i' && options->is_global)
        signal(SIGINT, SIG_IGN);
    return letter != '?';
}

static enum request read_options(struct cscope_options *options, int argc, char **argv)
{
    static const struct option words[] = {
        {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, {0}};
    g_autofree char *letters = g_strconcat(":0:1:2:3:4:5:6:7:8:9:bCcdf:hI:kLlP:p:qRTUuVv",
                                           options->is_global ? "ai" : "i:", NULL);
    optind = 0;
    for (int letter; (letter = getopt_long(argc, argv, letters, words, NULL)) != -1;) {
        if (letter == 'h' || letter == 'V')
            return letter == 'h' ? REQUEST_HELP : REQUEST_VERSION;
        if (letter == ':')
            return refuse("needs a value", NULL, optopt);
        if (!take_option(options, letter))
            return refuse("is not supported", argv[optind - 1], optopt);
    }
    options->sources = argv + optind;
    const char *problem =
        *options->sources && (options->is_global || options->skips_update)
            ? "files can be named only to cscope, and not with -d"
        : !options->builds_only && !options->is_one_shot && !options->is_interactive
            ? "there is no screen mode: give -b, -L or -l, or browse with 'sextant serve'"
            : NULL;
    if (problem)
        message_print("%s", problem);
    return problem ? REQUEST_REFUSED : REQUEST_WORK;
}

struct cscope_session {
    struct cscope_options options;
    struct cscope_database database;
    struct output output;
};

/* Gives false, having reported `error` if there is one. */
static bool report(const GError *error)
{
    if (error)
        message_error(error);
    return false;
}

static bool build(const struct cscope_options *options)
{
    g_autoptr(GError) error = NULL;
    return (options->is_global ? cscope_global_build(&error)
                               : cscope_database_build(options, &error)) ||
           report(error);
}

/* A bad pattern is reported, but counts as one that matches nothing. */
static bool answer(struct cscope_session *session, bool is_prompted)
{
    const struct cscope_options *options = &session->options;
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    bool ok = !*options->pattern ||
              (options->is_global && options->field != FIELD_ASSIGNMENTS
                   ? cscope_global_find(options, rows, &error)
                   : cscope_find(&session->database, options, rows, &error)) ||
              report(error);
    if (!ok)
        g_string_truncate(rows, 0);
    size_t count = 0;
    for (size_t i = 0; i < rows->len; i++)
        count += rows->str[i] == '\n';
    if (is_prompted && count == 0 && !options->is_global)
        g_string_append(session->output.text, "Unable to search database\n");
    else if (is_prompted || (options->is_verbose && count))
        g_string_append_printf(session->output.text, "cscope: %zu lines\n", count);
    for (const char *row = rows->str, *end; (end = strchr(row, '\n')); row = end + 1) {
        output_append(&session->output, STYLE_PLAIN, (struct slice){row, (size_t)(end - row)});
        g_string_append_c(session->output.text, '\n');
        if (output_is_full(&session->output))
            output_flush(&session->output);
    }
    return ok || g_error_matches(error, SEXTANT_ERROR, ERROR_INVALID);
}

/* Whatever fails, the editor must get its next prompt. False once it has said to quit. */
static bool obey(struct cscope_session *session, char *line)
{
    line[strcspn(line, "\r\n")] = 0;
    if (g_ascii_isdigit(*line)) {
        session->options.field = (enum cscope_field)(*line - '0');
        session->options.pattern = line + 1;
        answer(session, true);
    } else if (*line == 'c') {
        session->options.ignores_case = !session->options.ignores_case;
    } else if (*line == 'r') {
        build(&session->options);
        g_string_append_c(session->output.text, '\n');
    } else if (*line != 'q') {
        g_autofree char *shown = g_strescape(line, NULL);
        fprintf(stderr, "%scscope: unknown command '%s'\n",
                session->options.is_global ? "gtags-" : "", shown);
    }
    return *line != 'q';
}

static void converse(struct cscope_session *session)
{
    char *line = NULL;
    size_t size = 0;
    do
        g_string_append(session->output.text, ">> ");
    while (output_flush(&session->output) && getline(&line, &size, stdin) >= 0 &&
           obey(session, line));
    free(line);
}

static bool work(struct cscope_session *session)
{
    const struct cscope_options *options = &session->options;
    if ((options->builds_only || !options->skips_update) && !build(options))
        return false;
    if (options->builds_only)
        return true;
    g_autoptr(GError) error = NULL;
    if (!cscope_database_open(&session->database, options, &error))
        return report(error);
    if (options->pattern && !answer(session, false))
        return false;
    if (!options->is_one_shot)
        converse(session);
    return true;
}

static int run(int argc, char **argv)
{
    g_autoptr(GPtrArray) include_folders = g_ptr_array_new();
    struct cscope_session session = {.options.include_folders = include_folders,
                                     .options.is_global =
                                         strcmp(path_name(argv[0]), "gtags-cscope") == 0};
    enum request request = read_options(&session.options, argc, argv);
    if (request == REQUEST_VERSION)
        return help_version();
    output_open(&session.output);
    if (request == REQUEST_HELP)
        g_string_append(session.output.text, help);
    bool ok = request == REQUEST_HELP || (request == REQUEST_WORK && work(&session));
    cscope_database_clear(&session.database);
    return output_close(&session.output, EXIT_DONE) == EXIT_DONE && ok ? EXIT_SUCCESS
                                                                       : EXIT_FAILURE;
}

const struct command cscope_command = {
    .name = "cscope",
    .summary = "stand in for cscope's line mode",
    .drop_in = run,
};
