/* Text that matches a literal or a regular expression, in files of any kind. */
#ifndef SEXTANT_QUERY_TEXT_GREP_H
#define SEXTANT_QUERY_TEXT_GREP_H

#include "snapshot/source.h"
#include "store/trigrams.h"

enum { GREP_PATTERN_MAX = 4096 }; /* bytes */

enum grep_flag {
    GREP_IGNORE_CASE = 1,
    GREP_LITERAL = 2,
    GREP_WORD = 4, /* no letter, digit or underscore may touch the match */
    /* Otherwise each line, without its end, is a subject of its own. Only for patterns that take
     * linear time, since no deadline is watched. GREP_PATTERN_MAX does not apply to them. */
    GREP_ACROSS_LINES = 8,
};

typedef struct grep Grep;

/* The caller owns the result, which many threads may use at once. Fails with ERROR_INVALID, and
 * then sets `*place` to the offset of the fault. */
struct grep *grep_new(const char *pattern, unsigned flags, size_t *place, GError **error);
void grep_free(struct grep *grep); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grep, grep_free)

/* The contents that may match, as prefilter_find_contents gives them. */
bool grep_contents(const struct grep *grep, struct snapshot *snapshot, id_vector **contents,
                   GError **error);

/* The files that may match, as snapshot_files lists them. `paths` is as in struct lookup_request.
 */
file_vector *grep_files(const struct grep *grep, struct snapshot *snapshot,
                        const char *const *paths, GError **error);

/* Zero asks for every line. */
struct grep_options {
    struct hit_range *range;
    guint line_limit;
    bool is_one_a_line;
    int64_t deadline; /* monotonic */
    bool (*accepts)(struct source *source, const struct hit *hit, void *data);
    void *data;
};

/* Appends the matches in a loaded file to `hits`: struct hit, as references of no kind. An empty
 * match lies at the start of its line. False if the expression took too many steps on a line, or
 * passed the deadline. */
bool grep_hits(const struct grep *grep, struct source *source, const struct grep_options *options,
               hit_vector *hits);

#endif
