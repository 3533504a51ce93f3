/* The files that were changed by commits with certain words in their messages. */
#ifndef SEXTANT_QUERY_SEARCH_HISTORY_SEARCH_H
#define SEXTANT_QUERY_SEARCH_HISTORY_SEARCH_H

#include "git/log.h"
#include "snapshot/files.h"

struct message_match {
    const struct commit *commit;
    char *folder;      /* of its repository */
    GHashTable *paths; /* a set: of the files that it changed, and those that they took later */
    guint phrases;     /* how many it matches */
};

/* The commits that one or more phrases found. */
typedef struct message_matches {
    GPtrArray *commits;  /* struct message_match */
    GHashTable *by_id;   /* owns those, by folder and id */
    GPtrArray *logs;     /* which they borrow from */
    GPtrArray *patterns; /* GRegex */
} MessageMatches;

/* Empty. The caller owns it. */
struct message_matches *message_matches_new(void);
void message_matches_free(struct message_matches *matches); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MessageMatches, message_matches_free)

/* For each byte of `text`, which is UTF-8, whether it is part of a phrase. The caller owns them. */
bool *message_matches_mark(const struct message_matches *matches, const char *text);

/* `phrase` is one word or several in a row: whole words in any case, whatever parts them; * and ?
 * are wildcards within a word. Gives a list of files, as in snapshot/files.h, found also under
 * their earlier names. It stops at `deadline` (g_get_monotonic_time), and then sets
 * `*is_cut_short`, as it does when git refuses one repository of several. With no repository that
 * can be read, it fails with ERROR_INVALID. Adds the commits to `matches`, unless that is NULL. */
file_vector *query_history_search(struct snapshot *snapshot, const char *phrase, int64_t deadline,
                                  bool *is_cut_short, struct message_matches *matches,
                                  GError **error);

#endif
