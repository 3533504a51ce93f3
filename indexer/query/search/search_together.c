/* Several unquoted words match anywhere in a file, but a line that has them all is the likeliest
 * to be meant, as when a message is pasted. */
#include "query/search/search_parts.h"
#include "store/records/block.h"

/* How much is read to rank files: those that may have the words in a row, and then any. */
enum { ROW_FILES_MAX = 128, ROWS_ENOUGH = 12, ANY_BYTES_MAX = 256 << 10 };

void search_note_words(struct search *search)
{
    for (guint i = 0; i < search->root->parts->len; i++) {
        const struct clause *part = search->root->parts->pdata[i];
        if (part->type == CLAUSE_TERM && part->field == SEARCH_FULL && part->form == FORM_PLAIN)
            *vector_push(&search->words) = part->term;
    }
    if (search->words.count == 1)
        search->words.count = 0;
}

static bool has_all_words(const struct search *search, const struct hit *first,
                          const struct hit *end)
{
    for (size_t i = 0; i < search->words.count; i++) {
        struct slice word = slice_of(search->words.items[i]->clause->text);
        const struct hit *hit = first;
        while (hit < end && term_compare_folded(hit->name, word) != 0)
            hit++;
        if (hit == end)
            return false;
    }
    return true;
}

void search_find_together(const struct search *search, struct source *source,
                          const hit_vector *hits, hit_vector *together)
{
    for (size_t first = 0, end; search->words.count && first + 1 < hits->count; first = end) {
        struct line line = source_line_at(source, hits->items[first].offset);
        end = first + 1;
        while (end < hits->count && hits->items[end].offset < line.offset + line.text.length)
            end++;
        if (has_all_words(search, &hits->items[first], hits->items + end))
            vector_append(together, &hits->items[first], end - first);
    }
}

void search_split_hits(const struct search *search, struct source *source, hit_vector *hits,
                       hit_vector *together)
{
    together->count = 0;
    search_find_together(search, source, hits, together);
    VECTOR_KEEP(struct hit, hit, hits, !vector_search(together, hit, hit_compare_offsets));
}

enum closeness { WORDS_APART, WORDS_ON_A_LINE, WORDS_IN_A_ROW };

/* The words as they were typed, for the trigrams across their blanks. */
static struct grep *row_grep(const struct search *search, GError **error)
{
    g_autoptr(GString) row = g_string_new(NULL);
    for (size_t i = 0; i < search->words.count; i++)
        g_string_append_printf(row, "%s%s", i ? " " : "", search->words.items[i]->clause->text);
    return grep_new(row->str, GREP_LITERAL | GREP_WORD | GREP_IGNORE_CASE, &(size_t){0}, error);
}

static bool find_rows(struct search *search, uint8_t *closeness, GError **error)
{
    const struct catalogue *catalogue = search->context.catalogue;
    g_autoptr(Grep) grep = row_grep(search, error);
    g_autoptr(id_vector) contents = NULL;
    if (!grep || !grep_contents(grep, search->context.snapshot, &contents, error))
        return false;
    g_autofree bool *is_candidate = g_new0(bool, catalogue->count);
    for (size_t i = 0; contents && i < contents->count; i++)
        FOREACH_FILE_WITH (number, catalogue, contents->items[i])
            is_candidate[number] = true;

    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    guint read = 0, found = 0;
    for (size_t i = 0; i < search->order.count && read < ROW_FILES_MAX && found < ROWS_ENOUGH;
         i++) {
        uint32_t number = search->order.items[i];
        if (!is_candidate[number])
            continue;
        if (!source_load_text(source, search->context.snapshot, &catalogue->files[number], error))
            return false;
        hits->count = 0;
        grep_hits(grep, source, &(struct grep_options){.line_limit = 1}, hits);
        closeness[number] = hits->count ? WORDS_IN_A_ROW : WORDS_APART;
        if (!source_check(source, error))
            return false;
        read++;
        found += hits->count > 0;
    }
    return true;
}

static bool find_lines(struct search *search, uint8_t *closeness, GError **error)
{
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(hit_vector) together = hit_vector_new();
    int64_t bytes_left = ANY_BYTES_MAX;
    VECTOR_FOREACH (const uint32_t, number, &search->order) {
        const struct indexed_file *file = &search->context.catalogue->files[*number];
        if ((bytes_left -= file->size) < 0)
            break;
        if (closeness[*number])
            continue;
        if (!source_load(source, search->context.snapshot, file, error))
            return false;
        search_hits(search, source, file, 0, hits);
        search_split_hits(search, source, hits, together);
        closeness[*number] = together->count ? WORDS_ON_A_LINE : WORDS_APART;
        if (!source_check(source, error))
            return false;
    }
    return true;
}

bool search_rank_lines(struct search *search, GError **error)
{
    u32_vector *order = &search->order;
    /* With symbols, the words were a declaration such as `struct page`, which is ranked already. */
    if (!search->words.count || order->count < 2 || search->symbols->count)
        return true;
    g_autofree uint8_t *closeness = g_malloc0(search->context.catalogue->count);
    if (!find_rows(search, closeness, error) || !find_lines(search, closeness, error))
        return false;
    g_autofree uint32_t *ranked = g_memdup2(order->items, order->count * sizeof *ranked);
    size_t next = 0;
    for (int wanted = WORDS_IN_A_ROW; wanted >= WORDS_APART; wanted--)
        for (size_t i = 0; i < order->count; i++)
            if (closeness[ranked[i]] == wanted)
                order->items[next++] = ranked[i];
    return true;
}
