/* What the commands that take a name share: from the arguments to a lookup, and from there to the
 * listing. */
#ifndef SEXTANT_CLI_REQUEST_NAME_LOOKUP_H
#define SEXTANT_CLI_REQUEST_NAME_LOOKUP_H

#include "cmdline/command.h"
#include "query/symbols/lookup.h"

#define NAME_LOOKUP_OPTIONS \
    "at path kind access assume precise resolved covered limit context json db "

/* A request, and what it points to. Zero is empty. */
struct name_request {
    struct lookup_request request;
    file_vector *file;
    char *name; /* taken from a frame of a stack trace; or NULL */
    char **paths, **assumed;
};

/* Fills in all but the roles. The caller clears `named`, even after a failure. */
bool name_request_read(struct name_request *named, struct snapshot *snapshot,
                       const struct arguments *arguments, GError **error);
void name_request_clear(struct name_request *named);

/* Where its name is FILE:LINE[:COLUMN], makes that its place. */
bool name_request_take_place(struct name_request *named, struct snapshot *snapshot, GError **error);

/* For a name that found nothing: says on stderr if it is a file's, or if its owner is unknown.
 * `name` may be NULL. */
bool name_lookup_explain_mistake(struct snapshot *snapshot, const char *name, bool *is_explained,
                                 GError **error);

/* For a lookup that found nothing: says on stderr what may be why. */
bool name_lookup_explain(struct session *session, const struct lookup_request *request,
                         struct lookup *lookup, GError **error);

/* If the index lacks the name or its owner, says so on stderr, with close names. */
bool name_lookup_explain_unknown(struct session *session, const struct lookup_request *request,
                                 bool *is_known, GError **error);

/* Says on stderr if `name`, which may be NULL, is in files under `paths` that are read only as
 * text. Lookups see only code, so a word in a README would seem to be nowhere. Also says if the
 * index has it as CONFIG_name or "name". */
bool name_lookup_mention_text(struct snapshot *snapshot, const char *name, const char *const *paths,
                              GError **error);

/* Says `what` on stderr with the first of `names`, if there are any. */
void name_lookup_mention_names(const char *what, const GPtrArray *names);

/* Says on stderr how many rows are unsure, if any. `takes_resolved`: the command has that option.
 */
void name_lookup_mention_unsure(size_t count, bool takes_resolved);

/* Says on stderr what --assume did, if anything. */
void name_lookup_mention_assumed(size_t left_out, bool is_unsettled);

/* `roles` is as in struct lookup_request. Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status name_lookup_answer(struct session *session, const struct arguments *arguments,
                                    unsigned roles, GError **error);

#endif
