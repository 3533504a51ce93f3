#include "query/search/completion.h"

#include "facts/name.h"
#include "query/search/catalogue.h"
#include "query/search/clause.h"
#include "snapshot/narrowing.h"
#include "store/terms.h"

enum { MAX_SUGGESTIONS = 10, BUDGET_MS = 60, WORDS_PER_CLOCK_CHECK = 256 };

static bool is_better(struct slice text, guint files, const struct suggestion *other)
{
    if (files != other->files)
        return files > other->files;
    size_t length = strlen(other->text);
    return text.length != length ? text.length < length
                                 : slice_compare(text, slice_of(other->text)) < 0;
}

static void offer(suggestion_vector *best, struct slice text, guint files)
{
    guint place = best->count;
    while (place > 0 && is_better(text, files, &best->items[place - 1]))
        place--;
    if (files == 0 || place == MAX_SUGGESTIONS)
        return;
    struct suggestion suggestion = {slice_dup(text), files};
    if (best->count == MAX_SUGGESTIONS)
        suggestion_clear(&best->items[--best->count]);
    vector_resize(best, best->count + 1);
    memmove(&best->items[place + 1], &best->items[place],
            (best->count - 1 - place) * sizeof suggestion);
    best->items[place] = suggestion;
}

static bool offer_words(struct snapshot *snapshot, const struct catalogue *catalogue,
                        struct slice prefix, unsigned flags, struct completion *completion,
                        GError **error)
{
    int64_t deadline = g_get_monotonic_time() + (int64_t)BUDGET_MS * 1000;
    struct terms *terms = terms_open(snapshot_store(snapshot), prefix);
    posting_vector postings = {0};
    size_t seen = 0;
    for (struct slice word; !completion->is_partial && terms_next(terms, &word);) {
        guint files = 0;
        terms_postings(terms, &postings);
        VECTOR_FOREACH (const struct posting, posting, &postings)
            if (posting->flags & flags)
                FOREACH_FILE_WITH (number, catalogue, posting->content)
                    files += snapshot_admits(snapshot, &catalogue->files[number]);
        offer(completion->suggestions, word, files);
        completion->is_partial =
            ++seen % WORDS_PER_CLOCK_CHECK == 0 && g_get_monotonic_time() > deadline;
    }
    vector_release(&postings);
    return terms_close(terms, error);
}

/* Counts the file under each run of its path's parts that completes `prefix`: for `drivers/ne`,
 * that is `drivers/net/`. */
static void count_path(GHashTable *counts, const char *path, struct slice prefix, bool is_rooted)
{
    for (const char *part = path; part; part = is_rooted ? NULL : strchr(part, '/')) {
        part += *part == '/';
        if (fold_byte(*part) != fold_byte(*prefix.data) ||
            g_ascii_strncasecmp(part, prefix.data, prefix.length) != 0)
            continue;
        const char *end = strchrnul(part + prefix.length, '/');
        char *text = g_strndup(part, (size_t)(end - part) + (*end == '/'));
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, text));
        g_hash_table_insert(counts, text, GUINT_TO_POINTER(count + 1));
    }
}

static void offer_paths(struct snapshot *snapshot, const struct catalogue *catalogue,
                        struct slice prefix, bool is_rooted, suggestion_vector *best)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t number = 0; number < catalogue->count; number++)
        if (snapshot_admits(snapshot, &catalogue->files[number]))
            count_path(counts, catalogue->files[number].path, prefix, is_rooted);
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *text, *count; g_hash_table_iter_next(&each, &text, &count);)
        offer(best, slice_of(text), GPOINTER_TO_UINT(count));
}

/* Where the value of the term around `caret` starts. Sets `*field` to the one that it names. */
static size_t term_start(const char *value, size_t caret, enum search_field *field)
{
    const char *at = value + caret;
    while (at > value && !g_ascii_isspace(at[-1]))
        at--;
    at += strspn(at, "(+-!");
    if (field_takes_prefixes(*field))
        *field = field_read(&at, *field);
    at += strspn(at, "(\"");
    return MIN((size_t)(at - value), caret);
}

bool query_complete_search(struct snapshot *snapshot, enum search_field field, const char *value,
                           size_t caret, struct completion *completion, GError **error)
{
    size_t start = term_start(value, caret, &field), end = caret;
    size_t root = value[start] == '/' ? 1 : g_str_has_prefix(value + start, "./") ? 2 : 0;
    if (field == SEARCH_PATH) {
        start = MIN(start + root, caret);
        end += strcspn(value + end, "/ )\"");
        end += value[end] == '/';
    } else {
        for (start = caret; start > 0 && is_name_byte(value[start - 1]);)
            start--;
        while (is_name_byte(value[end]))
            end++;
    }
    struct slice prefix = {value + start, caret - start};
    *completion =
        (struct completion){.suggestions = suggestion_vector_new(), .start = start, .end = end};

    unsigned flags = field == SEARCH_DEFS || field == SEARCH_SCOPE  ? WORD_GLOBAL_DEF
                     : field == SEARCH_REFS                         ? WORD_NAME
                     : field == SEARCH_FULL || field == SEARCH_TEXT ? ~0U
                                                                    : 0;
    if (prefix.length == 0 || (!flags && field != SEARCH_PATH))
        return true;
    struct catalogue *catalogue = catalogue_get(snapshot, error);
    bool ok =
        catalogue && (!flags || offer_words(snapshot, catalogue, prefix, flags, completion, error));
    /* Beside `drivers/net/`, the end of `um/drivers/net_user.c` would pass for a whole path. */
    if (ok && !flags && (root || memchr(prefix.data, '/', prefix.length)))
        offer_paths(snapshot, catalogue, prefix, true, completion->suggestions);
    if (ok && !flags && !root && completion->suggestions->count == 0)
        offer_paths(snapshot, catalogue, prefix, false, completion->suggestions);
    catalogue_unref(catalogue);
    if (!ok)
        g_clear_pointer(&completion->suggestions, suggestion_vector_free);
    return ok;
}
