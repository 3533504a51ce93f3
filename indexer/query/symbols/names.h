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

/* Up to `limit` names that `name` may be a misspelling of, closest and then commonest first.
 * `effort` is about how many words it may walk over: not a time, so that one question always gets
 * one answer. A path has none. */
GPtrArray *query_suggest(struct snapshot *snapshot, const char *name, unsigned flags, size_t limit,
                         int64_t effort, GError **error);

/* The same, but unless `has_deferred` is NULL it does not try every letter in the first few places,
 * which is the slowest step. It then sets that to whether query_suggest would have. */
GPtrArray *query_suggest_briefly(struct snapshot *snapshot, const char *name, unsigned flags,
                                 size_t limit, int64_t effort, bool *has_deferred, GError **error);

/* What was wrong with a name that found nothing. Zero is empty. */
typedef struct name_mistake {
    bool is_file;            /* it is the end of an indexed file's path, as `fs.h` may be */
    char *owner;             /* the qualifier, if the index has no such owner; else NULL */
    char *member;            /* with `owner`: the rest of the name */
    GPtrArray *close_owners; /* with `owner`: closest first */
} NameMistake;

/* `effort` is as above. The caller clears `mistake`, even after a failure. */
bool query_name_mistake(struct snapshot *snapshot, const char *name, int64_t effort,
                        struct name_mistake *mistake, GError **error);
void name_mistake_clear(struct name_mistake *mistake);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameMistake, name_mistake_clear)

#endif
