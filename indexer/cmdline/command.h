/* What the dispatcher, the option parser and --help know about a command. */
#ifndef SEXTANT_CMDLINE_COMMAND_H
#define SEXTANT_CMDLINE_COMMAND_H

#include "cmdline/arguments.h"
#include "util/message.h"

struct session;

struct command {
    const char *name;
    const char *operand; /* as the usage line has it: "NAME", "FROM TO" or "SHARD..."; or NULL */
    bool operand_is_optional;
    bool admits_unfinished; /* it also answers for an index whose first run has not finished */
    bool is_thorough;       /* it is about what has changed: see snapshot_ask_fresh_thoroughly */
    bool counts_by_file;    /* with --count, as grep does */
    unsigned withheld;      /* OFFERED_IN_API or OFFERED_IN_MCP, if that server lacks this lookup */
    const char *summary;
    const char *description; /* for an assistant, where the summary says too little; or NULL */
    const char *examples;    /* whole lines */

    /* Long names, with blanks between. --help and --version go without saying. */
    const char *options;
    const char *rare_options; /* of those, the ones that MCP does not offer here; or NULL */

    /* One of the three is set: the program that takes the command over, arguments and all; the
     * main function of a drop-in, whose argv[0] is its name or the link that started it; or a
     * function that answers from the open index, and sets `error` if it gives EXIT_TROUBLE. */
    const char *program;
    int (*drop_in)(int argc, char **argv);
    enum exit_status (*answer)(struct session *session, const struct arguments *arguments,
                               GError **error);
};

extern const struct command index_command, merge_command, def_command, show_command, refs_command,
    callers_command, callees_command, implementations_command, paths_command, includes_command,
    includers_command, changes_command, info_command, grep_command, search_command, symbols_command,
    complete_command, status_command, export_command, check_command, snapshot_command,
    import_command, imports_command, coverage_command, hot_command, serve_command, tags_command,
    lsp_command, mcp_command, revisions_command, global_command, gtags_command, cscope_command;

#endif
