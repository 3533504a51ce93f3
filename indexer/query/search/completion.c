#include "query/search/completion.h"

#include "facts/name.h"
#include "query/search/catalogue.h"
#include "snapshot/narrowing.h"
#include "store/terms.h"
#include "util/path.h"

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

static void offer_file_names(struct snapshot *snapshot, const struct catalogue *catalogue,
                             struct slice prefix, suggestion_vector *best)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t number = 0; number < catalogue->count; number++) {
        const char *path = catalogue->files[number].path;
        char *name = (char *)path_name(path);
        if (g_ascii_strncasecmp(name, prefix.data, prefix.length) != 0 ||
            !snapshot_admits(snapshot, &catalogue->files[number]))
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
        g_hash_table_insert(counts, name, GUINT_TO_POINTER(count + 1));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *name, *count; g_hash_table_iter_next(&each, &name, &count);)
        offer(best, slice_of(name), GPOINTER_TO_UINT(count));
}

/* The field that the term around `caret` names, if any. */
static enum search_field field_at(const char *value, size_t caret)
{
    size_t start = caret;
    while (start > 0 && !g_ascii_isspace(value[start - 1]))
        start--;
    start += strspn(value + start, "(+-!");
    for (enum search_field field = 0; field < SEARCH_PREFIX_COUNT; field++) {
        const char *name = search_field_name(field);
        if (g_str_has_prefix(value + start, name) && value[start + strlen(name)] == ':' &&
            value[start + strlen(name) + 1] != ':')
            return field;
    }
    return SEARCH_FULL;
}

bool query_complete_search(struct snapshot *snapshot, enum search_field field, const char *value,
                           size_t caret, struct completion *completion, GError **error)
{
    field = field == SEARCH_FULL ? field_at(value, caret) : field;
    size_t start = caret;
    while (start > 0 && (is_name_byte(value[start - 1]) ||
                         (field == SEARCH_PATH && strchr(".-", value[start - 1]))))
        start--;
    start += start < caret && value[start] == '-';
    struct slice prefix = {value + start, caret - start};
    *completion = (struct completion){.suggestions = suggestion_vector_new(), .start = start};

    unsigned flags = field == SEARCH_DEFS || field == SEARCH_SCOPE  ? WORD_GLOBAL_DEF
                     : field == SEARCH_REFS                         ? WORD_NAME
                     : field == SEARCH_FULL || field == SEARCH_TEXT ? ~0U
                                                                    : 0;
    if (prefix.length == 0 || (!flags && field != SEARCH_PATH))
        return true;
    struct catalogue *catalogue = catalogue_get(snapshot, error);
    bool ok =
        catalogue && (!flags || offer_words(snapshot, catalogue, prefix, flags, completion, error));
    if (ok && !flags)
        offer_file_names(snapshot, catalogue, prefix, completion->suggestions);
    catalogue_unref(catalogue);
    if (!ok)
        g_clear_pointer(&completion->suggestions, suggestion_vector_free);
    return ok;
}
