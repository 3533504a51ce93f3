/* Linked into both programs: `sextant` lists the command, and mcp/main.c carries it out. */
#include "cmdline/command.h"

const struct command mcp_command = {
    .name = "mcp",
    .operand = "DIR",
    .operand_is_optional = true,
    .summary = "be an MCP server for a coding assistant, on stdin and stdout",
    .examples = "  sextant mcp                    the nearest index, or a new one of this folder\n"
                "  sextant mcp ~/src/linux\n",
    .options = "db",
    .program = "sextant-mcp",
};
