/* What the commands that take a name share: from the arguments to a lookup, and from there to the
 * listing. */
#ifndef SEXTANT_CLI_NAME_LOOKUP_H
#define SEXTANT_CLI_NAME_LOOKUP_H

#include "cli/command.h"
#include "query/lookup.h"

#define NAME_LOOKUP_OPTIONS                                                              \
    (BIT(OPTION_AT) | BIT(OPTION_PATH) | BIT(OPTION_KIND) | BIT(OPTION_ACCESS) |         \
     BIT(OPTION_ASSUME) | BIT(OPTION_PRECISE) | BIT(OPTION_COVERED) | BIT(OPTION_JSON) | \
     BIT(OPTION_DB))

/* A request, and what it points to. Zero is empty. */
struct name_request {
    struct lookup_request request;
    GArray *file;
    char **paths, **assumed;
};

/* Fills in all but the roles. The caller clears `named`, even after a failure. */
bool name_request_read(struct name_request *named, struct query *query,
                       const struct arguments *arguments, GError **error);
void name_request_clear(struct name_request *named);

/* Says on stderr what --assume did, if anything. */
void name_lookup_mention_assumed(size_t left_out, bool is_unsettled);

/* `roles` is as in struct lookup_request. Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status name_lookup_answer(struct reader *reader, const struct arguments *arguments,
                                    unsigned roles, GError **error);

#endif
