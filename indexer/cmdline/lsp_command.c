/* Linked into both programs: `sextant` lists the command, and lsp/main.c carries it out. */
#include "cmdline/command.h"

const struct command lsp_command = {
    .name = "lsp",
    .summary = "be a language server for an editor, on stdin and stdout",
    .examples = "  sextant lsp                    the index of the folder that the editor names\n"
                "  sextant lsp --db ~/include.db\n",
    .options = "db stdio",
    .program = "sextant-lsp",
};
