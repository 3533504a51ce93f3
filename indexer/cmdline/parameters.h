/* A command line as named parameters, for the API and for MCP. An operand's name is that of the
 * usage line in lower case, and an option's has underscores for its hyphens. FILE is `path`, unless
 * --path has that name. */
#ifndef SEXTANT_CMDLINE_PARAMETERS_H
#define SEXTANT_CMDLINE_PARAMETERS_H

#include "cmdline/command.h"

#include <jansson.h>

/* `offer` is OFFERED_IN_API or OFFERED_IN_MCP. */

/* The JSON Schema of the object that holds them. The caller owns it. */
json_t *parameters_schema(const struct command *command, enum option_flag offer);

/* As arguments_parse. Any value may be given as a string; null and "" count as absent. The
 * arguments borrow from `strings`. */
bool parameters_parse(struct arguments *arguments, const struct command *command,
                      enum option_flag offer, json_t *given, GStringChunk *strings, GError **error);

#endif
