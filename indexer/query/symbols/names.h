/* Names that are like a given one. Results are GPtrArrays of strings that the caller owns and
 * that free their strings; NULL is failure. */
#ifndef SEXTANT_QUERY_SYMBOLS_NAMES_H
#define SEXTANT_QUERY_SYMBOLS_NAMES_H

#include "snapshot/snapshot.h"

/* The names that start with `prefix` and that some file uses in one of the ways in `flags` (enum
 * word_flag), in bytewise order. With a `limit` other than 0, only so many. */
GPtrArray *query_complete(struct snapshot *snapshot, const char *prefix, unsigned flags,
                          size_t limit, GError **error);

/* Sorts such an array bytewise, and drops the repeats. */
void names_sort_unique(GPtrArray *names);

struct name_choice {
    const char *prefix; /* of all that `accepts` takes, in any ASCII case */
    unsigned flags;     /* of enum word_flag */
    bool (*accepts)(struct slice name, void *data);
    void *data;
    size_t limit, effort;      /* how many names to find, and words to look at; 0 for all */
    bool (*allows_more)(void); /* asked each time that such an effort is spent */
};

/* The names that `choice` takes, in bytewise order. */
GPtrArray *query_choose_names(struct snapshot *snapshot, const struct name_choice *choice,
                              GError **error);

/* Up to `limit` names that `name` may be a misspelling of, closest first. `effort` is about how
 * many words it may look at: not a time, so that one question always gets one answer. */
GPtrArray *query_suggest(struct snapshot *snapshot, const char *name, unsigned flags, size_t limit,
                         int64_t effort, GError **error);

#endif
