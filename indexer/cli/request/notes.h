/* What lookups say on stderr beside their answer: why it is empty, and what it leaves out. */
#ifndef SEXTANT_CLI_REQUEST_NOTES_H
#define SEXTANT_CLI_REQUEST_NOTES_H

#include "cli/output/session.h"
#include "query/symbols/lookup.h"

/* For a name that found nothing: says on stderr if it is a file's, or if its owner is unknown.
 * `name` may be NULL. */
bool notes_explain_mistake(struct snapshot *snapshot, const char *name, bool *is_explained,
                           GError **error);

/* For a lookup that found nothing: says on stderr what may be why. */
bool notes_explain_empty(struct session *session, const struct lookup_request *request,
                         struct lookup *lookup, GError **error);

/* If the index lacks the name or its owner, says so on stderr, with close names. */
bool notes_explain_unknown(struct session *session, const struct lookup_request *request,
                           bool *is_known, GError **error);

/* Says on stderr if `name`, which may be NULL, is in files under `paths` that are read only as
 * text. Lookups see only code, so a word in a README would seem to be nowhere. Also says if the
 * index has it as CONFIG_name or "name". */
bool notes_mention_text(struct snapshot *snapshot, const char *name, const char *const *paths,
                        GError **error);

/* Says `what` on stderr with the first of `names`, if there are any. */
void notes_mention_names(const char *what, const GPtrArray *names);

/* Says on stderr how many rows are unsure, if any. `takes_resolved`: the command has that option.
 */
void notes_mention_unsure(size_t count, bool takes_resolved);

/* Says on stderr what --assume did, if anything. */
void notes_mention_assumed(size_t left_out, bool is_unsettled);

#endif
