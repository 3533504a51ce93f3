/* The commands as tools. The caller owns each result. */
#ifndef SEXTANT_MCP_TOOLS_H
#define SEXTANT_MCP_TOOLS_H

#include "cmdline/command.h"
#include "mcp/workspace.h"

#include <jansson.h>

/* What a client tells its model about all of them. */
extern const char tools_instructions[];

/* The result of tools/list. */
json_t *tools_list(void);

/* The result of tools/call. A failure is a result too, so that the model can correct its call. */
json_t *tools_call(struct workspace *workspace, const struct command *command, json_t *parameters);

#endif
