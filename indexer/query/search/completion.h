/* Suggestions for a query that is being typed. */
#ifndef SEXTANT_QUERY_SEARCH_COMPLETION_H
#define SEXTANT_QUERY_SEARCH_COMPLETION_H

#include "query/search/search.h"
#include "util/vector.h"

struct suggestion {
    char *text;
    guint files; /* how many it would find */
};

static inline void suggestion_clear(struct suggestion *suggestion)
{
    g_free(suggestion->text);
}

DEFINE_OWNING_VECTOR(suggestion_vector, struct suggestion, suggestion_clear)

struct completion {
    suggestion_vector *suggestions; /* most files first; the caller frees them */
    size_t start, end;              /* each replaces this stretch of the value */
    bool is_partial;                /* the time ran out before all words were seen */
};

/* Completes the word around `caret`, an offset in the `value` of a field: with names, words
 * or paths, as the field or a prefix such as `defs:` asks. ASCII case is ignored. */
bool query_complete_search(struct snapshot *snapshot, enum search_field field, const char *value,
                           size_t caret, struct completion *completion, GError **error);

#endif
