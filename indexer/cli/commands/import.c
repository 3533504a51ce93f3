/* Linked into both programs: `sextant` lists the command, and import_main.c carries it out. */
#include "cmdline/command.h"

const struct command import_command = {
    .name = "import",
    .operand = "FILE",
    .summary = "read coverage (LCOV, gcov, llvm-cov) or a profile",
    .examples = "  sextant import coverage.info.gz\n"
                "  sextant import ci.info --name nightly --map /builds/app=src\n"
                "  gcov -b --json-format --stdout *.gcda | sextant import -\n"
                "  sextant import perf.data       or pprof, .cpuprofile, folded stacks\n"
                "  sextant import callgrind.out.4711 --event D1mr\n",
    .options = "name map event db",
    .program = "sextant-import",
};
