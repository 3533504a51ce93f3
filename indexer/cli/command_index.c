/* Linked into both programs: `sextant` lists the command, and index_main.c carries it out. */
#include "cli/command.h"

const struct command index_command = {
    .name = "index",
    .operand = "DIR",
    .operand_is_optional = true,
    .summary = "index a source tree, or bring its index up to date",
    .examples = "  sextant index ~/src/linux\n"
                "  sextant index                  update the nearest index, or start one here\n"
                "  sextant index /usr/include --db ~/include.db -j2\n"
                "  git ls-files '*.c' '*.h' | sextant index --files-from -\n"
                "  sextant index /srv/src --projects --exclude 'build/' --exclude '*.log'\n"
                "  sextant index --quiet          repeat that from cron: the index remembers\n",
    .options = BIT(OPTION_JOBS) | BIT(OPTION_ONLY) | BIT(OPTION_FILES_FROM) | BIT(OPTION_PROJECTS) |
               BIT(OPTION_EXCLUDE) | BIT(OPTION_NO_GITIGNORE) | BIT(OPTION_NO_DOTFILES) |
               BIT(OPTION_NO_FILE_LINKS) | BIT(OPTION_NO_FOLDER_LINKS) | BIT(OPTION_FOLLOW_LINKS) |
               BIT(OPTION_LANGUAGE) | BIT(OPTION_ENCODING) | BIT(OPTION_MAX_FILE_SIZE) |
               BIT(OPTION_MEMORY) | BIT(OPTION_COMPILE_COMMANDS) | BIT(OPTION_CLANG_FLAGS) |
               BIT(OPTION_NO_CLANG) | BIT(OPTION_CLANG_TIMEOUT) | BIT(OPTION_CLANG_MEMORY) |
               BIT(OPTION_FORGET) | BIT(OPTION_FORCE) | BIT(OPTION_WAIT) | BIT(OPTION_QUIET) |
               BIT(OPTION_DB),
    .program = "sextant-index",
};
