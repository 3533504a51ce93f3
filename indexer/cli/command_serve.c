/* The server, in web/, has its own options and help. */
#include "cli/command.h"

const struct command serve_command = {
    .name = "serve",
    .summary = "serve the index to web browsers",
    .program = "sextant-serve",
};
