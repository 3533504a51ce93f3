/* The command line. Options go before or after the operand, and `--` ends them. */
#ifndef SEXTANT_CMDLINE_ARGUMENTS_H
#define SEXTANT_CMDLINE_ARGUMENTS_H

#include "config/index_location.h"
#include "facts/facts.h"
#include "util/error.h"

struct command;

enum option_id {
    OPTION_IGNORE_CASE,
    OPTION_FIXED,
    OPTION_WORD,
    OPTION_AFTER,
    OPTION_BEFORE,
    OPTION_CONTEXT,
    OPTION_LIMIT,
    OPTION_CURSOR,
    OPTION_COUNT_ROWS,
    OPTION_FILES_WITH_MATCHES,
    OPTION_MAX_COUNT,
    OPTION_AT,
    OPTION_PATH,
    OPTION_PROJECT,
    OPTION_TYPE,
    OPTION_KIND,
    OPTION_ACCESS,
    OPTION_ASSUME,
    OPTION_PRECISE,
    OPTION_RESOLVED,
    OPTION_REV,
    OPTION_AS_INDEXED,
    OPTION_DEPTH,
    OPTION_DIRECT,
    OPTION_USES,
    OPTION_TREE,
    OPTION_DOT,
    OPTION_ALL,
    OPTION_FUNCTIONS,
    OPTION_COVERED,
    OPTION_SORT,
    OPTION_TIME_LIMIT,
    OPTION_IMPORT,
    OPTION_BASELINE,
    OPTION_NAME,
    OPTION_MAP,
    OPTION_EVENT,
    OPTION_USE,
    OPTION_REMOVE,
    OPTION_JSON,
    OPTION_VIMGREP,
    OPTION_JOBS,
    OPTION_ONLY,
    OPTION_WATCH,
    OPTION_SHARD,
    OPTION_ROOT,
    OPTION_FILES_FROM,
    OPTION_PROJECTS,
    OPTION_REVISIONS,
    OPTION_EXCLUDE,
    OPTION_NO_GITIGNORE,
    OPTION_NO_DOTFILES,
    OPTION_NO_FILE_LINKS,
    OPTION_NO_FOLDER_LINKS,
    OPTION_FOLLOW_LINKS,
    OPTION_LANGUAGE,
    OPTION_ENCODING,
    OPTION_MAX_FILE_SIZE,
    OPTION_MEMORY,
    OPTION_COMPILE_COMMANDS,
    OPTION_CLANG_FLAGS,
    OPTION_NO_CLANG,
    OPTION_CLANG_TIMEOUT,
    OPTION_CLANG_MEMORY,
    OPTION_FORGET,
    OPTION_FORCE,
    OPTION_WAIT,
    OPTION_QUIET,
    OPTION_LISTEN,
    OPTION_BASE_PATH,
    OPTION_MAX_CONNECTIONS,
    OPTION_IDLE_TIMEOUT,
    OPTION_REPLY_MEMORY,
    OPTION_STDIO,
    OPTION_DB,
    OPTION_CONFIG,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

enum option_flag {
    REPEATABLE = 1, /* each use adds a value */
    OFFERED_IN_API = 2,
    OFFERED_IN_MCP = 4, /* few are, since a model reads every tool's options in each conversation */
    OFFERED = OFFERED_IN_API | OFFERED_IN_MCP,
    ONLY_OFFERED = 8, /* the command line lacks it */
};

struct option_spec {
    const char *name;
    char letter;       /* 0 if there is no short form */
    const char *value; /* what --help calls the value; NULL for a switch */
    const char *help;
    uint64_t flags; /* of enum option_flag */
};

extern const struct option_spec option_specs[OPTION_COUNT];

/* The strings are borrowed from argv. */
struct arguments {
    const char *operand;             /* NULL if there is none */
    const char *second_operand;      /* for a command that takes two */
    GPtrArray *operands;             /* all, for a command that takes many; ends with NULL */
    GPtrArray *values[OPTION_COUNT]; /* one for each use of the option; NULL if it was not used */
};

/* Where in argv the command's name is, after any options: `argc` if nowhere. Sets
 * `*wants_version` if --version comes before it. On failure, -1. */
int arguments_find_command(int argc, char **argv, bool *wants_version, GError **error);

/* Parses argv from its second element on. `arguments` starts zeroed, and must be cleared whether
 * or not this fails. */
bool arguments_parse(struct arguments *arguments, const struct command *command, int argc,
                     char **argv, GError **error);
void arguments_clear(struct arguments *arguments);

/* The steps of that, for arguments that come from elsewhere. They borrow the strings. */
bool arguments_add(struct arguments *arguments, enum option_id option, const char *value,
                   GError **error);
bool arguments_add_operand(struct arguments *arguments, const struct command *command,
                           const char *operand, GError **error);
bool arguments_check_operand(const struct arguments *arguments, const struct command *command,
                             GError **error);

bool arguments_have(const struct arguments *arguments, enum option_id option);

/* Fails if both options were used. */
bool arguments_check_apart(const struct arguments *arguments, enum option_id one,
                           enum option_id other, GError **error);

/* The value of an option that is not repeatable, or NULL. */
const char *arguments_value(const struct arguments *arguments, enum option_id option);

/* Leaves `*number` alone if the option was not used. */
bool arguments_number(const struct arguments *arguments, enum option_id option, guint least,
                      guint most, guint *number, GError **error);

/* All its values, each split at commas. The caller frees them with g_strfreev. */
char **arguments_list(const struct arguments *arguments, enum option_id option);

bool command_takes(const struct command *command, enum option_id option);

/* The same, on the command line. */
bool command_line_takes(const struct command *command, enum option_id option);

/* Whether the command names the option itself, rather than taking it along with another. */
bool command_lists(const struct command *command, enum option_id option);

/* What --db and --config say. It borrows from `arguments`. */
struct index_choice arguments_index(const struct arguments *arguments);

#endif
