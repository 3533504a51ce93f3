/* getopt_long rather than GOption, which cannot read `-j4`. */
#include "cmdline/arguments.h"

#include "cmdline/command.h"
#include "cmdline/spelling.h"
#include "facts/language.h"

#include <getopt.h>

const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_IGNORE_CASE] = {"ignore-case", 'i', NULL, "match either case", OFFERED},
    [OPTION_FIXED] = {"fixed-strings", 'F', NULL, "take PATTERN as literal text", OFFERED},
    [OPTION_WORD] = {"word-regexp", 'w', NULL, "match whole words only", OFFERED},
    [OPTION_AFTER] = {"after-context", 'A', "N", "show N lines after each match", OFFERED_IN_API},
    [OPTION_BEFORE] = {"before-context", 'B', "N", "show N lines before each match",
                       OFFERED_IN_API},
    [OPTION_CONTEXT] = {"context", 'C', "N", "show N lines around each match", OFFERED},
    [OPTION_LIMIT] = {"limit", 0, "N", "show at most N rows, and count the rest", OFFERED},
    [OPTION_CURSOR] = {"cursor", 0, "CURSOR", "go on where the last answer stopped",
                       OFFERED | ONLY_OFFERED},
    [OPTION_COUNT_ROWS] = {"count", 'c', NULL, "print only the number of rows; grep: by file", 0},
    [OPTION_FILES_WITH_MATCHES] = {"files-with-matches", 'l', NULL, "list only the files", OFFERED},
    [OPTION_MAX_COUNT] = {"max-count", 'm', "N", "show at most N lines of each file",
                          OFFERED_IN_API},
    [OPTION_AT] = {"at", 0, "FILE:LINE[:COLUMN]", "the name at that place, instead of NAME",
                   OFFERED},
    [OPTION_PATH] = {"path", 0, "PATH", "only this prefix from the root, or glob; !PATH excludes",
                     REPEATABLE | OFFERED},
    [OPTION_PROJECT] = {"project", 0, "PROJECT", "only in this project",
                        REPEATABLE | OFFERED_IN_API},
    [OPTION_TYPE] = {"type", 0, "TYPE", "only in this language: c, c++, python, ...",
                     REPEATABLE | OFFERED_IN_API},
    [OPTION_KIND] = {"kind", 0, "KIND", "only this kind: function, macro, member, local, ...",
                     REPEATABLE | OFFERED},
    [OPTION_ACCESS] = {"access", 0, "ACCESS", "only this use: read, write, call or address",
                       REPEATABLE | OFFERED},
    [OPTION_ASSUME] = {"assume", 0, "MACROS", "leave out what #if rules out, given A,!B,C=2,@set",
                       REPEATABLE | OFFERED_IN_API},
    [OPTION_PRECISE] = {"precise", 0, NULL, "only what the compiler resolved", OFFERED_IN_API},
    [OPTION_RESOLVED] = {"resolved", 0, NULL, "leave out what is unsure", OFFERED},
    [OPTION_REV] = {"rev", 0, "NAME", "in this indexed tag or branch", OFFERED},
    [OPTION_AS_INDEXED] = {"as-indexed", 0, NULL, "ignore edits since the last run of index", 0},
    [OPTION_DEPTH] = {"depth", 0, "N", "go N steps (default: 1)", OFFERED},
    [OPTION_DIRECT] = {"direct", 0, NULL, "leave out calls through pointers and of overrides",
                       OFFERED},
    [OPTION_USES] = {"uses", 0, "NAMES", "list under each function such names as FLAG_*",
                     REPEATABLE | OFFERED_IN_API},
    [OPTION_TREE] = {"tree", 0, NULL, "print a tree", 0},
    [OPTION_DOT] = {"dot", 0, NULL, "print a graph for Graphviz", 0},
    [OPTION_ALL] = {"all", 0, NULL, "every occurrence, not only the outline", OFFERED_IN_API},
    [OPTION_FUNCTIONS] = {"functions", 0, NULL, "list functions instead of files", OFFERED},
    [OPTION_COVERED] = {"covered", 0, "STATE", "only what the tests ran: yes, no or partial",
                        REPEATABLE | OFFERED_IN_API},
    [OPTION_SORT] = {"sort", 0, "ORDER", "path, hot, total (with callees); search: relevance, date",
                     OFFERED_IN_API},
    [OPTION_TIME_LIMIT] = {"time-limit", 0, "SECONDS", "give up after so long (default: 60)", 0},
    [OPTION_IMPORT] = {"import", 0, "IMPORT", "use this import, not the chosen one",
                       REPEATABLE | OFFERED_IN_API},
    [OPTION_BASELINE] = {"baseline", 0, "IMPORT", "show what has changed since this import",
                         OFFERED},
    [OPTION_NAME] = {"name", 0, "IMPORT", "name the import (default: as its file)", 0},
    [OPTION_MAP] = {"map", 0, "FROM=TO", "take the folder FROM for TO in the tree", REPEATABLE},
    [OPTION_EVENT] = {"event", 0, "EVENT", "the event to read (default: the first)", 0},
    [OPTION_USE] = {"use", 0, "IMPORT", "choose this import", REPEATABLE},
    [OPTION_REMOVE] = {"remove", 0, "IMPORT", "remove this import", REPEATABLE},
    [OPTION_JSON] = {"json", 0, NULL, "print one JSON object a line", 0},
    [OPTION_VIMGREP] = {"vimgrep", 0, NULL, "print path:line:column:text for each match", 0},
    [OPTION_JOBS] = {"jobs", 'j', "N", "use N threads (default: one for each core)", 0},
    [OPTION_ONLY] = {"only", 0, "PATH", "update only this file or folder, as after a save",
                     REPEATABLE},
    [OPTION_WATCH] = {"watch", 0, NULL, "go on running, and update the index at each change", 0},
    [OPTION_SHARD] = {"shard", 0, "K/N", "do only share K of N, into a file for 'sextant merge'",
                      0},
    [OPTION_ROOT] = {"root", 0, "DIR", "where this machine has the tree (default: as a shard)", 0},
    [OPTION_FILES_FROM] = {"files-from", 0, "FILE", "only the files listed in FILE; - is stdin", 0},
    [OPTION_PROJECTS] = {"projects", 0, NULL, "make each top-level folder a project", 0},
    [OPTION_REVISIONS] = {"revisions", 0, "GLOB", "index these tags and branches too", REPEATABLE},
    [OPTION_EXCLUDE] = {"exclude", 0, "PATTERN", "leave out what this gitignore pattern matches",
                        REPEATABLE},
    [OPTION_NO_GITIGNORE] = {"no-gitignore", 0, NULL, "index what git ignores, too", 0},
    [OPTION_NO_DOTFILES] = {"no-dotfiles", 0, NULL, "leave out names that start with a dot", 0},
    [OPTION_NO_FILE_LINKS] = {"no-file-links", 0, NULL, "leave out links to files", 0},
    [OPTION_NO_FOLDER_LINKS] = {"no-folder-links", 0, NULL, "leave out links to folders", 0},
    [OPTION_FOLLOW_LINKS] = {"follow-links", 0, NULL, "follow links that leave the tree", 0},
    [OPTION_LANGUAGE] = {"language", 0, "TYPE:GLOB", "read such files in that language",
                         REPEATABLE},
    [OPTION_ENCODING] = {"encoding", 0, "NAME:GLOB", "read such files in that encoding",
                         REPEATABLE},
    [OPTION_MAX_FILE_SIZE] = {"max-file-size", 0, "SIZE", "skip larger files (default: 64M)", 0},
    [OPTION_MEMORY] = {"memory", 0, "SIZE", "for postings and lists of files (default: 256M)", 0},
    [OPTION_COMPILE_COMMANDS] = {"compile-commands", 0, "FILE", "a build's compile_commands.json",
                                 0},
    [OPTION_CLANG_FLAGS] = {"clang-flags", 0, "FLAGS", "compile other sources with these flags", 0},
    [OPTION_NO_CLANG] = {"no-clang", 0, NULL, "use no compile commands or flags", 0},
    [OPTION_CLANG_TIMEOUT] = {"clang-timeout", 0, "SECONDS", "for each unit (default: 300)", 0},
    [OPTION_CLANG_MEMORY] = {"clang-memory", 0, "SIZE", "for each unit (default: 4G)", 0},
    [OPTION_FORGET] = {"forget", 0, "SETTING", "drop a remembered setting: exclude, ..., or all",
                       REPEATABLE},
    [OPTION_FORCE] = {"force", 0, NULL, "change the root, empty the index, or rebuild if damaged",
                      0},
    [OPTION_WAIT] = {"wait", 0, NULL, "wait for another run on the index to end", 0},
    [OPTION_QUIET] = {"quiet", 'q', NULL, "print only errors and new problems", 0},
    [OPTION_LISTEN] = {"listen", 0, "HOST:PORT",
                       "where to listen (default: 127.0.0.1:8080); port 0 picks a free one", 0},
    [OPTION_BASE_PATH] = {"base-path", 0, "PATH", "serve every page under this prefix", 0},
    [OPTION_MAX_CONNECTIONS] = {"max-connections", 0, "N", "further clients wait (default: 512)",
                                0},
    [OPTION_IDLE_TIMEOUT] = {"idle-timeout", 0, "SECONDS",
                             "close a silent connection (default: 30)", 0},
    [OPTION_REPLY_MEMORY] = {"reply-memory", 0, "MEGABYTES", "for replies that wait (default: 256)",
                             0},
    [OPTION_STDIO] = {"stdio", 0, NULL, "talk on stdin and stdout, which is the only way", 0},
    [OPTION_DB] = {"db", 0, "FILE", "the index (default: $SEXTANT_DB, else .sextant/index.db)", 0},
    [OPTION_CONFIG] = {"config", 0, "FILE", "the settings (default: the nearest sextant.conf)", 0},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help", 0},
    [OPTION_VERSION] = {"version", 0, NULL, "show the version", 0},
};

/* Besides letters, getopt returns OPERAND, or FIRST_LONG_CODE plus an enum option_id. */
enum { OPERAND = 1, FIRST_LONG_CODE = 256 };

enum step { STEP_OPTION, STEP_OPERAND, STEP_END, STEP_FAILED };

struct option_parser {
    const struct command *command; /* NULL before the command is known: any option goes */
    int argc;
    char **argv;
    struct option long_options[OPTION_COUNT + 1];
    char letters[sizeof "-:" + 2 * (size_t)OPTION_COUNT];
};

bool command_lists(const struct command *command, enum option_id option)
{
    for (const char *list = command->options; list && *list;)
        if (slice_equal(language_next_word(&list), slice_of(option_specs[option].name)))
            return true;
    return false;
}

bool command_takes(const struct command *command, enum option_id option)
{
    /* The first of each pair goes wherever the second does. */
    static const enum option_id implied[][2] = {
        {OPTION_CONFIG, OPTION_DB},       {OPTION_PROJECT, OPTION_PATH},
        {OPTION_TYPE, OPTION_PATH},       {OPTION_AS_INDEXED, OPTION_PATH},
        {OPTION_SORT, OPTION_COVERED},    {OPTION_IMPORT, OPTION_COVERED},
        {OPTION_CURSOR, OPTION_LIMIT},    {OPTION_COUNT_ROWS, OPTION_LIMIT},
        {OPTION_AFTER, OPTION_CONTEXT},   {OPTION_BEFORE, OPTION_CONTEXT},
        {OPTION_VIMGREP, OPTION_CONTEXT}, {OPTION_REV, OPTION_PATH},
        {OPTION_REV, OPTION_AS_INDEXED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(implied); i++)
        if (implied[i][0] == option && command_lists(command, implied[i][1]))
            return true;
    return option == OPTION_HELP || option == OPTION_VERSION || command_lists(command, option);
}

bool command_line_takes(const struct command *command, enum option_id option)
{
    return !(option_specs[option].flags & ONLY_OFFERED) && command_takes(command, option);
}

struct index_choice arguments_index(const struct arguments *arguments)
{
    return (struct index_choice){arguments_value(arguments, OPTION_DB),
                                 arguments_value(arguments, OPTION_CONFIG)};
}

static bool accepts(const struct option_parser *parser, enum option_id option)
{
    return !parser->command || command_line_takes(parser->command, option);
}

static void parser_start(struct option_parser *parser, const struct command *command, int argc,
                         char **argv)
{
    /* "-" keeps the order whatever $POSIXLY_CORRECT says; ":" leaves the messages to us. */
    *parser =
        (struct option_parser){.command = command, .argc = argc, .argv = argv, .letters = "-:"};
    char *letter = parser->letters + strlen(parser->letters);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        parser->long_options[id] =
            (struct option){spec->name, spec->value ? required_argument : no_argument, NULL,
                            FIRST_LONG_CODE + (int)id};
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->value)
            *letter++ = ':';
    }
    optind = 0;
}

static enum option_id option_of(int code)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (code == FIRST_LONG_CODE + (int)id || (code && code == option_specs[id].letter))
            return id;
    return OPTION_COUNT;
}

static void refuse_unknown(const struct option_parser *parser, const char *word, GError **error)
{
    const char *names[OPTION_COUNT];
    size_t count = 0;
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (accepts(parser, id))
            names[count++] = option_specs[id].name;

    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    const char *nearest = spelling_nearest(typed + strspn(typed, "-"), names, count);
    if (nearest)
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                    "unknown option '%s'; did you mean '--%s'?", typed, nearest);
    else
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "unknown option '%s'", typed);
}

/* The option's value, or the operand, is left in optarg. After STEP_END, argv from optind on is
 * what followed `--`. */
static enum step parser_next(struct option_parser *parser, enum option_id *option, GError **error)
{
    const char *word = parser->argv[MAX(optind, 1)];
    int code = getopt_long(parser->argc, parser->argv, parser->letters, parser->long_options, NULL);
    if (code == -1)
        return STEP_END;
    if (code == OPERAND)
        return STEP_OPERAND;

    *option = option_of(code == '?' || code == ':' ? optopt : code);
    if (*option == OPTION_COUNT || (!accepts(parser, *option) && word[1] != '-')) {
        refuse_unknown(parser, word, error);
        return STEP_FAILED;
    }
    const struct option_spec *spec = &option_specs[*option];
    if (!accepts(parser, *option))
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "'%s' has no option --%s",
                    parser->command->name, spec->name);
    else if (code == '?')
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "--%s takes no value", spec->name);
    else if (code == ':' || (spec->value && !*optarg))
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "--%s needs a value: %s", spec->name,
                    spec->value);
    else
        return STEP_OPTION;
    return STEP_FAILED;
}

int arguments_find_command(int argc, char **argv, bool *wants_version, GError **error)
{
    struct option_parser parser;
    parser_start(&parser, NULL, argc, argv);
    enum option_id option;
    enum step step;
    while ((step = parser_next(&parser, &option, error)) == STEP_OPTION)
        *wants_version |= option == OPTION_VERSION;
    return step == STEP_FAILED ? -1 : step == STEP_OPERAND ? optind - 1 : optind;
}

bool arguments_add(struct arguments *arguments, enum option_id option, const char *value,
                   GError **error)
{
    const struct option_spec *spec = &option_specs[option];
    if (arguments->values[option] && spec->value && !(spec->flags & REPEATABLE))
        return fail(error, ERROR_INVALID, "--%s takes one value, but got '%s' and '%s'", spec->name,
                    arguments_value(arguments, option), value);
    if (!arguments->values[option])
        arguments->values[option] = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_add(arguments->values[option], (char *)value);
    return true;
}

static bool takes_two_operands(const struct command *command)
{
    return command->operand && strchr(command->operand, ' ');
}

bool arguments_add_operand(struct arguments *arguments, const struct command *command,
                           const char *operand, GError **error)
{
    if (!command->operand)
        return fail(error, ERROR_INVALID, "'%s' takes no operand, but got '%s'", command->name,
                    operand);
    if (g_str_has_suffix(command->operand, "...")) {
        if (!arguments->operands)
            arguments->operands = g_ptr_array_new_null_terminated(1, NULL, TRUE);
        g_ptr_array_add(arguments->operands, (char *)operand);
        arguments->operand = arguments->operands->pdata[0];
        return true;
    }
    if (arguments->second_operand)
        return fail(error, ERROR_INVALID, "'%s' takes %s, but also got '%s'", command->name,
                    command->operand, operand);
    if (arguments->operand && !takes_two_operands(command))
        return fail(error, ERROR_INVALID, "'%s' takes one %s, but got '%s' and '%s'", command->name,
                    command->operand, arguments->operand, operand);
    *(arguments->operand ? &arguments->second_operand : &arguments->operand) = operand;
    return true;
}

bool arguments_check_operand(const struct arguments *arguments, const struct command *command,
                             GError **error)
{
    if (arguments_have(arguments, OPTION_HELP) || arguments_have(arguments, OPTION_VERSION))
        return true;
    if (arguments_have(arguments, OPTION_AT))
        return !arguments->operand ||
               fail(error, ERROR_INVALID, "give either %s or --at, not both", command->operand);
    if (takes_two_operands(command) && !arguments->second_operand)
        return fail(error, ERROR_INVALID, "'%s' needs two operands: %s", command->name,
                    command->operand);
    if (command->operand && !command->operand_is_optional && !arguments->operand)
        return fail(error, ERROR_INVALID, "'%s' needs a %.*s", command->name,
                    (int)strcspn(command->operand, "."), command->operand);
    return true;
}

bool arguments_parse(struct arguments *arguments, const struct command *command, int argc,
                     char **argv, GError **error)
{
    struct option_parser parser;
    parser_start(&parser, command, argc, argv);
    enum option_id option;
    for (enum step step; (step = parser_next(&parser, &option, error)) != STEP_END;) {
        if (step == STEP_FAILED)
            return false;
        if (step == STEP_OPTION ? !arguments_add(arguments, option, optarg, error)
                                : !arguments_add_operand(arguments, command, optarg, error))
            return false;
    }
    for (int i = optind; i < argc; i++)
        if (!arguments_add_operand(arguments, command, argv[i], error))
            return false;
    return arguments_check_operand(arguments, command, error);
}

void arguments_clear(struct arguments *arguments)
{
    g_clear_pointer(&arguments->operands, g_ptr_array_unref);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        g_clear_pointer(&arguments->values[id], g_ptr_array_unref);
}

bool arguments_have(const struct arguments *arguments, enum option_id option)
{
    return arguments->values[option] != NULL;
}

const char *arguments_value(const struct arguments *arguments, enum option_id option)
{
    const GPtrArray *values = arguments->values[option];
    return values ? values->pdata[values->len - 1] : NULL;
}

bool arguments_check_apart(const struct arguments *arguments, enum option_id one,
                           enum option_id other, GError **error)
{
    return !arguments_have(arguments, one) || !arguments_have(arguments, other) ||
           fail(error, ERROR_INVALID, "give only one of --%s and --%s", option_specs[one].name,
                option_specs[other].name);
}

bool arguments_number(const struct arguments *arguments, enum option_id option, guint least,
                      guint most, guint *number, GError **error)
{
    const char *text = arguments_value(arguments, option);
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        return fail(error, ERROR_INVALID, "--%s needs a number from %u to %u, but got '%s'",
                    option_specs[option].name, least, most, text);
    *number = (guint)value;
    return true;
}

char **arguments_list(const struct arguments *arguments, enum option_id option)
{
    const GPtrArray *values = arguments->values[option];
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (guint i = 0; values && i < values->len; i++) {
        g_auto(GStrv) words = g_strsplit(values->pdata[i], ",", -1);
        g_strv_builder_addv(list, (const char **)words);
    }
    return g_strv_builder_end(list);
}
