/* Linked into both programs: `sextant` lists the command, and import_main.c carries it out. */
#include "cmdline/command.h"

const struct command import_command = {
    .name = "import",
    .operand = "FILE",
    .summary = "read coverage (LCOV) or a profile (perf, folded, callgrind)",
    .examples = "  sextant import coverage.info.gz\n"
                "  sextant import ci.info --name nightly --map /builds/app=src\n"
                "  perf script -F +srcline --full-source-path | sextant import -\n"
                "  sextant import callgrind.out.4711 --event D1mr\n",
    .options = "name map event db",
    .program = "sextant-import",
};
