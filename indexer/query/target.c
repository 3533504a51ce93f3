#include "query/target.h"

#include "base/name.h"
#include "query/assumptions.h"
#include "query/files.h"
#include "query/source_parts.h"

enum { DEPTH_MAX = 16, MENTIONS_MAX = 400, LOADS_MAX = 4000 };

struct target {
    struct assumptions *assumptions;
    GHashTable *excluded; /* paths */
    GMutex mutex;         /* guards the rest */
    GHashTable *counted;  /* paths */
    size_t left_out;
};

struct survey {
    struct query *query;
    const struct assumptions *assumptions;
    GHashTable *excluded; /* paths */
    GHashTable *seen;     /* those, and the paths that are in use or being looked at */
    unsigned loads_left;
    GError *error;
};

static bool is_in_false_arm(const struct assumptions *assumptions, struct source *source,
                            uint32_t offset)
{
    g_auto(GStrv) conditions = source_conditions(source, offset);
    for (char **condition = conditions; *condition; condition++)
        if (assumptions_judge(assumptions, *condition) == TRUTH_FALSE)
            return true;
    return false;
}

/* The longest word of a file's name: any line that includes the file has it. */
static char *telling_word(const char *path)
{
    const char *slash = strrchr(path, '/');
    struct slice longest = {path, 0};
    for (const char *at = slash ? slash + 1 : path; *at;) {
        struct slice word = {at, 0};
        while (is_name_byte(at[word.length]) && at[word.length] != '$')
            word.length++;
        if (word.length > longest.length && !g_ascii_isdigit(*at))
            longest = word;
        at += MAX(word.length, 1);
    }
    return g_strndup(longest.data, longest.length);
}

/* With no build the search path is unknown, so any file that ends as written may be meant. */
static bool may_name(struct source *source, const struct span *span, const char *path)
{
    struct line line = source_line_at(source, span->start);
    uint32_t column = span->start - line.offset;
    if (span->end - span->start < 3 || column + (span->end - span->start) > line.text.length)
        return false;
    g_autofree char *written = g_strndup(line.text.data + column + 1, span->end - span->start - 2);
    const char *tail = g_strrstr(written, "./") ? g_strrstr(written, "./") + 2 : written;
    size_t start = strlen(path) - MIN(strlen(path), strlen(tail));
    return strcmp(path + start, tail) == 0 && (start == 0 || path[start - 1] == '/');
}

static bool is_excluded(struct survey *survey, const char *path, unsigned depth);

/* Whether `includer` includes `path` in code that may be compiled. Counts its lines that do. */
static bool brings_in(struct survey *survey, const struct indexed_file *includer, const char *path,
                      unsigned depth, unsigned *inclusions)
{
    if (!survey->loads_left || survey->error)
        return true;
    survey->loads_left--;
    struct source *source = source_new();
    bool is_reached = !source_load(source, survey->query, includer, &survey->error);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    for (size_t i = 0; i < count && !is_reached; i++) {
        if (spans[i].kind == SPAN_INCLUDE && may_name(source, &spans[i], path)) {
            ++*inclusions;
            is_reached = !is_in_false_arm(survey->assumptions, source, spans[i].start);
        }
    }
    source_free(source);
    return is_reached && !is_excluded(survey, includer->path, depth + 1);
}

static bool is_excluded(struct survey *survey, const char *path, unsigned depth)
{
    if (g_hash_table_contains(survey->seen, path) || depth > DEPTH_MAX || survey->error)
        return g_hash_table_contains(survey->excluded, path);
    g_hash_table_add(survey->seen, g_strdup(path));
    g_autofree char *word = telling_word(path);
    g_autoptr(GArray) mentions =
        *word ? query_files_with_word(survey->query, word, WORD_IN_STRING, &survey->error) : NULL;
    if (!mentions || mentions->len > MENTIONS_MAX)
        return false;
    file_list_sort(mentions);
    unsigned inclusions = 0;
    for (guint i = 0; i < mentions->len; i++) {
        const struct indexed_file *mention = &g_array_index(mentions, struct indexed_file, i);
        if (strcmp(mention->path, path) != 0 &&
            brings_in(survey, mention, path, depth, &inclusions))
            return false;
    }
    return inclusions && g_hash_table_add(survey->excluded, g_strdup(path));
}

static GHashTable *path_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

struct target *target_new(struct query *query, const char *const *assumed, const GArray *files,
                          GError **error)
{
    struct assumptions *assumptions = assumptions_new(assumed, error);
    if (!assumptions)
        return NULL;
    struct target *target = g_new(struct target, 1);
    *target = (struct target){
        .assumptions = assumptions, .excluded = path_set_new(), .counted = path_set_new()};
    g_mutex_init(&target->mutex);

    g_autoptr(GHashTable) seen = path_set_new();
    struct survey survey = {query, assumptions, target->excluded, seen, LOADS_MAX, NULL};
    for (guint i = 0; i < files->len && survey.loads_left; i++)
        is_excluded(&survey, g_array_index(files, struct indexed_file, i).path, 0);
    if (!survey.error)
        return target;
    g_propagate_error(error, survey.error);
    target_free(target);
    return NULL;
}

void target_free(struct target *target)
{
    if (!target)
        return;
    assumptions_free(target->assumptions);
    g_hash_table_unref(target->excluded);
    g_hash_table_unref(target->counted);
    g_mutex_clear(&target->mutex);
    g_free(target);
}

void target_filter(struct target *target, struct source *source, GArray *hits)
{
    bool is_compiled = !g_hash_table_contains(target->excluded, source->path->str);
    guint kept = 0;
    for (guint i = 0; is_compiled && i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (!is_in_false_arm(target->assumptions, source, hit->offset))
            g_array_index(hits, struct hit, kept++) = *hit;
    }
    g_mutex_lock(&target->mutex);
    if (kept < hits->len && g_hash_table_add(target->counted, g_strdup(source->path->str)))
        target->left_out += hits->len - kept;
    g_mutex_unlock(&target->mutex);
    g_array_set_size(hits, kept);
}

size_t target_left_out(struct target *target)
{
    g_mutex_lock(&target->mutex);
    size_t count = target->left_out;
    g_mutex_unlock(&target->mutex);
    return count;
}
