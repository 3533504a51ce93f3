/* Linked into both programs: `sextant` lists the command, and web/server/main.c carries it out. */
#include "cmdline/command.h"

const struct command serve_command = {
    .name = "serve",
    .summary = "serve the index to web browsers",
    .examples = "  sextant serve\n"
                "  sextant serve --listen [::]:8080 --base-path /source\n",
    .options = "listen base-path max-connections idle-timeout reply-memory db",
    .program = "sextant-serve",
};
