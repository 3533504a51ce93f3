#include "query/files/file_finder.h"

#include "util/path.h"

/* What a matched byte earns, and what a match earns for starting the file's own name. */
enum { IN_NAME = 3, AT_WORD_START = 6, AFTER_LAST = 8, STARTS_NAME = 10, NO_MATCH = -1 };

struct ranked {
    size_t exact; /* see exact_length */
    int score;
    size_t length;
    const struct indexed_file *file;
};
DEFINE_VECTOR(ranked_vector, struct ranked)

static bool starts_word(const char *path, const char *byte)
{
    return byte == path || !g_ascii_isalnum(byte[-1]) ||
           (g_ascii_isupper(*byte) && g_ascii_islower(byte[-1]));
}

/* Takes each byte of the pattern at its first place from `start` on. */
static int score_from(const char *pattern, const char *path, const char *start, bool *marks)
{
    const char *name = path_name(path), *at = start;
    int score = start == name ? STARTS_NAME : 0;
    for (; *pattern; pattern++) {
        if (*pattern == ' ')
            continue;
        const char *next = at;
        while (*at && g_ascii_tolower(*at) != g_ascii_tolower(*pattern))
            at++;
        if (!*at)
            return NO_MATCH;
        score += (at >= name ? IN_NAME : 0) + (starts_word(path, at) ? AT_WORD_START : 0) +
                 (at == next && at > start ? AFTER_LAST : 0);
        if (marks)
            marks[at - path] = true;
        at++;
    }
    return score;
}

static int best_score(const char *pattern, const char *path, const char **best_start)
{
    int best = NO_MATCH;
    pattern += strspn(pattern, " ");
    char first = g_ascii_tolower(*pattern);
    for (const char *start = path; *start; start++) {
        if (g_ascii_tolower(*start) != first)
            continue;
        int score = score_from(pattern, path, start, NULL);
        if (score == NO_MATCH)
            break;
        if (score >= best) {
            best = score;
            *best_start = start;
        }
    }
    return best;
}

bool finder_matches(const char *pattern, const char *path, bool *marks)
{
    const char *start = NULL;
    return best_score(pattern, path, &start) != NO_MATCH &&
           score_from(pattern, path, start, marks) != NO_MATCH;
}

/* Whether `text` is `end`, or ends with it after a slash. */
static bool ends_with_path(struct slice text, struct slice end)
{
    size_t start = text.length - end.length;
    return text.length >= end.length && (start == 0 || text.data[start - 1] == '/') &&
           g_ascii_strcasecmp(text.data + start, end.data) == 0;
}

/* How much of the pattern spells out the path or its end; 0 if it does not. A pattern may start
 * above the tree, as an absolute path does. Spelling out all of the path counts for a little more.
 */
static size_t exact_length(struct slice pattern, struct slice path)
{
    return ends_with_path(pattern, path)   ? path.length + 1
           : ends_with_path(path, pattern) ? pattern.length
                                           : 0;
}

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->exact != b->exact)
        return a->exact > b->exact ? -1 : 1;
    if (a->score != b->score)
        return b->score - a->score;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return strcmp(a->file->path, b->file->path);
}

file_vector *query_find_files(struct snapshot *snapshot, const char *pattern, guint limit,
                              GError **error)
{
    if (strlen(pattern) > FINDER_PATTERN_LIMIT) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                    "a file's pattern may have at most %d bytes", FINDER_PATTERN_LIMIT);
        return NULL;
    }
    g_autoptr(file_vector) all = snapshot_files(snapshot, "", error);
    if (!all)
        return NULL;
    g_autoptr(ranked_vector) ranking = ranked_vector_new();
    VECTOR_FOREACH (const struct indexed_file, file, all) {
        const char *start;
        struct slice path = slice_of(file->path);
        struct ranked ranked = {exact_length(slice_of(pattern), path),
                                best_score(pattern, file->path, &start), path.length, file};
        if (ranked.exact || ranked.score != NO_MATCH)
            *vector_push(ranking) = ranked;
    }
    vector_sort(ranking, compare_ranked);

    file_vector *best = file_vector_new();
    for (guint i = 0; i < MIN(limit, ranking->count); i++) {
        struct indexed_file file = *ranking->items[i].file;
        *vector_push(best) = file;
    }
    return best;
}
