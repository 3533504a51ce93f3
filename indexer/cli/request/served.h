/* Runs a command for a server: from named parameters to one page of its answer. */
#ifndef SEXTANT_CLI_REQUEST_SERVED_H
#define SEXTANT_CLI_REQUEST_SERVED_H

#include "cmdline/parameters.h"
#include "snapshot/snapshot.h"

/* Zero is empty. Owns all that it points to. */
struct served_page {
    GString *text;     /* for the API, a JSON object a line; for MCP, compact text */
    char **notes;      /* what the command line would have said on stderr */
    size_t first, end; /* the rows from `first` to before `end` are in the text, counting from 0 */
    size_t count;      /* of the whole answer; if over `end`, then `end` is the next cursor */
    bool is_cut_short; /* time ran out, so the count is a lower bound */
};

/* `snapshot` has begun. The API answers as indexed, and MCP from the tree as it is now. The caller
 * clears `page`, even after a failure. Safe on any thread. */
bool served_answer(struct served_page *page, struct snapshot *snapshot,
                   const struct command *command, enum option_flag offer, json_t *parameters,
                   GError **error);
void served_page_clear(struct served_page *page);

#endif
