/* The command line of `global`. */
#ifndef SEXTANT_CLI_COMPAT_GLOBAL_OPTIONS_H
#define SEXTANT_CLI_COMPAT_GLOBAL_OPTIONS_H

#include "cli/compat/global_messages.h"
#include "query/tags/tag.h"

enum global_action {
    ACTION_NAMES,
    ACTION_FILES,
    ACTION_TEXT,
    ACTION_PATHS,
    ACTION_PRINT,
    ACTION_UPDATE,
};

enum tag_format {
    FORMAT_PATH,
    FORMAT_CTAGS,
    FORMAT_CTAGS_X,
    FORMAT_CTAGS_MOD,
    FORMAT_GREP,
    FORMAT_CSCOPE,
};

enum path_style { PATHS_RELATIVE, PATHS_ABSOLUTE, PATHS_SHORTER, PATHS_ABSLIB, PATHS_THROUGH };
enum colour_use { COLOUR_AUTO, COLOUR_NEVER, COLOUR_ALWAYS };

/* Strings are borrowed from argv or the environment, and NULL if not given. */
struct global_options {
    enum global_action action;
    bool completes;             /* with ACTION_NAMES or ACTION_PATHS */
    struct tag_request request; /* but for the places and the visitor */
    char **files;               /* the operands after any pattern; ends with NULL */
    const char *file_list, *scope, *near, *context, *saved_file;
    enum path_part part;
    bool searches_all_libraries;
    bool prints_root;
    bool wants_help, wants_version, is_verbose;

    enum tag_format format;
    enum path_style style;
    enum colour_use colour;
    const char *encoded; /* the bytes of paths to write as %xx */
    char terminator;
};

/* Also carries out -C and -q, and reports any mistake. May reorder argv. */
enum global_status global_options_parse(struct global_options *options, int argc, char **argv);

extern const char global_help[];

#endif
