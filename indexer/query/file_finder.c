#include "query/file_finder.h"

#include "base/path.h"

/* What a matched byte earns, and what a match earns for starting the file's own name. */
enum { IN_NAME = 3, AT_WORD_START = 6, AFTER_LAST = 8, STARTS_NAME = 10, NO_MATCH = -1 };

struct ranked {
    int score;
    size_t length;
    const struct indexed_file *file;
};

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

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->score != b->score)
        return b->score - a->score;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return strcmp(a->file->path, b->file->path);
}

typedef int score_function(const char *path, const char *wanted, const char *from);

static GArray *best_files(struct query *query, score_function *score_of, const char *wanted,
                          const char *from, guint limit, GError **error)
{
    g_autoptr(GArray) all = query_files(query, "", error);
    if (!all)
        return NULL;
    g_autoptr(GArray) ranking = g_array_new(FALSE, FALSE, sizeof(struct ranked));
    for (guint i = 0; i < all->len; i++) {
        const struct indexed_file *file = &g_array_index(all, struct indexed_file, i);
        struct ranked ranked = {score_of(file->path, wanted, from), strlen(file->path), file};
        if (ranked.score != NO_MATCH)
            g_array_append_val(ranking, ranked);
    }
    g_array_sort(ranking, compare_ranked);

    GArray *best = file_list_new();
    for (guint i = 0; i < MIN(limit, ranking->len); i++) {
        struct indexed_file file = *g_array_index(ranking, struct ranked, i).file;
        file.path = g_strdup(file.path);
        g_array_append_val(best, file);
    }
    return best;
}

static int score_fuzzily(const char *path, const char *pattern, G_GNUC_UNUSED const char *from)
{
    const char *start = NULL;
    return best_score(pattern, path, &start);
}

GArray *query_find_files(struct query *query, const char *pattern, guint limit, GError **error)
{
    if (strlen(pattern) <= FINDER_PATTERN_LIMIT)
        return best_files(query, score_fuzzily, pattern, NULL, limit, error);
    g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "a file's pattern may have at most %d bytes",
                FINDER_PATTERN_LIMIT);
    return NULL;
}

/* The number of folders that a path with this ending shares with `from`. */
static int score_by_nearness(const char *path, const char *ending, const char *from)
{
    if (!g_str_has_suffix(path, ending) && strcmp(path, ending + 1) != 0)
        return NO_MATCH;
    int shared = 0;
    for (; *path && *path == *from; path++, from++)
        shared += *path == '/';
    return shared;
}

GArray *query_included_files(struct query *query, const char *from, const char *name,
                             bool is_quoted, guint limit, GError **error)
{
    if (is_quoted) {
        g_autofree char *folder = g_strdup_printf("/%.*s", (int)path_folder(from).length, from);
        g_autofree char *beside = g_canonicalize_filename(name, folder);
        GArray *found = query_file(query, beside + 1, error);
        if (!found || found->len > 0)
            return found;
        g_array_unref(found);
    }
    g_autofree char *ending = g_canonicalize_filename(name, "/");
    return best_files(query, score_by_nearness, ending, from, limit, error);
}
