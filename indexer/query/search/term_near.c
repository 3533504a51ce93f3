/* "a b"~3: words that so many moves, each by one word, would turn into the phrase. As in Lucene,
 * that is the spread of their places, once each is taken back by its place in the phrase. */
#include "query/search/term.h"

enum { NEAR_WORDS_MAX = 16 };

struct sighting {
    struct hit hit;
    guint word;    /* of the phrase */
    int64_t start; /* in words: where the phrase would begin, going by this one */
};
DEFINE_VECTOR(sighting_vector, struct sighting)

static void release_grep(void *grep)
{
    grep_free(grep);
}

static bool add_word(struct term *term, struct slice word, GError **error)
{
    g_autoptr(GString) expression = g_string_new(is_unspaced_at(word.data) ? "" : WORD_START);
    regex_append_literal(expression, word);
    if (!is_unspaced_before(word.data, word.data + word.length))
        g_string_append(expression, NO_LETTER_AFTER);
    struct grep *grep =
        grep_new(expression->str, term->ignores_case ? GREP_IGNORE_CASE : 0, &(size_t){0}, error);
    if (grep)
        g_ptr_array_add(term->word_greps, grep);
    return grep != NULL;
}

static bool prepare(struct term *term, struct search_place *fault, GError **error)
{
    const struct clause *clause = term->clause;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    term->word_greps = g_ptr_array_new_with_free_func(release_grep);
    for (const char *at = clause->text; *at;) {
        struct slice word = {at, word_length(at)};
        at += MAX(word.length, 1);
        if (word.length == 0)
            continue;
        if (!g_hash_table_add(seen, g_utf8_casefold(word.data, (gssize)word.length)) ||
            term->word_greps->len == NEAR_WORDS_MAX)
            return fail_at(fault, clause->place, error,
                           "a phrase with a distance takes up to 16 words, each once");
        if (!add_word(term, word, error))
            return false;
    }
    return term->word_greps->len > 0 ||
           fail_at(fault, clause->place, error, "there is no word to search for here");
}

static bool judge(struct term *term, const uint8_t *within G_GNUC_UNUSED, GError **error)
{
    const struct catalogue *catalogue = term->context->catalogue;
    g_autofree uint8_t *words_held = g_malloc0(catalogue->count + 1);
    guint asked = 0;
    for (guint i = 0; i < term->word_greps->len && !search_context_is_late(term->context); i++) {
        g_autoptr(id_vector) contents = NULL;
        if (!grep_contents(term->word_greps->pdata[i], term->context->snapshot, &contents, error))
            return false;
        for (size_t j = 0; contents && j < contents->count; j++)
            FOREACH_FILE_WITH (number, catalogue, contents->items[j])
                words_held[number] += words_held[number] == asked;
        asked += contents != NULL;
    }
    for (uint32_t number = 0; number < catalogue->count; number++)
        term->verdicts[number] = words_held[number] == asked ? VERDICT_MAYBE : VERDICT_NO;
    return true;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

/* `hits` are one word's, in order of offset. */
static void add_sightings(sighting_vector *sightings, struct slice text, const hit_vector *hits,
                          guint word)
{
    int64_t ended = 0; /* words, before `at` */
    size_t at = 1;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        for (; at <= hit->offset; at++)
            ended += is_word_byte(text.data[at - 1]) && !is_word_byte(text.data[at]);
        struct sighting sighting = {*hit, word, ended - word};
        *vector_push(sightings) = sighting;
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Slides a window over the sightings, and takes all in it whenever it has every word. */
static void take_close_ones(const struct term *term, sighting_vector *sightings, hit_vector *hits)
{
    vector_sort(sightings, compare_starts);
    const struct sighting *all = sightings->items;
    guint counts[NEAR_WORDS_MAX] = {0}, different = 0;
    for (guint first = 0, last = 0, taken = 0; last < sightings->count; last++) {
        different += counts[all[last].word]++ == 0;
        for (; all[last].start - all[first].start > term->clause->distance; first++)
            different -= --counts[all[first].word] == 0;
        if (different < term->word_greps->len)
            continue;
        for (taken = MAX(taken, first); taken <= last; taken++)
            *vector_push(hits) = *&all[taken].hit;
    }
}

static bool find(const struct term *term, struct source *source, guint line_limit G_GNUC_UNUSED,
                 struct hit_range *range G_GNUC_UNUSED, hit_vector *hits)
{
    g_autoptr(sighting_vector) sightings = sighting_vector_new();
    g_autoptr(hit_vector) of_word = hit_vector_new();
    for (guint word = 0; word < term->word_greps->len; word++) {
        of_word->count = 0;
        if (!term_grep_with(term, term->word_greps->pdata[word], source, 0, NULL, of_word))
            return false;
        if (of_word->count == 0)
            return true;
        add_sightings(sightings, source_text(source), of_word, word);
    }
    take_close_ones(term, sightings, hits);
    return true;
}

const struct term_type near_term = {.prepare = prepare, .judge = judge, .find = find};
