#include "store/trigrams.h"

#include "store/terms.h"
#include "store/trigram_term.h"

enum { CASE_KEYS_TRIED = 32 };

struct trigram_list {
    struct terms *terms;
    size_t size;
};

static struct trigram_list *open_key(struct store *store, uint32_t key)
{
    uint8_t bytes[TRIGRAM_TERM_BYTES];
    struct terms *terms = terms_open(store, trigram_term(key, bytes));
    struct slice term;
    struct trigram_list *list = g_new(struct trigram_list, 1);
    *list = (struct trigram_list){terms, terms_next(terms, &term) ? terms_postings_size(terms) : 0};
    return list;
}

struct trigram_list *trigram_list_open(struct store *store, const char trigram[3])
{
    uint32_t key = 0;
    for (size_t i = 0; i < 3; i++)
        key = trigram_shift(key, trigram_code((uint8_t)trigram[i]));
    return open_key(store, key);
}

bool trigram_list_close(struct trigram_list *list, GError **error)
{
    bool ok = terms_close(list->terms, error);
    g_free(list);
    return ok;
}

size_t trigram_list_size(const struct trigram_list *list)
{
    return list->size;
}

void trigram_list_read(struct trigram_list *list, id_vector *contents)
{
    posting_vector postings = {0};
    terms_postings(list->terms, &postings);
    vector_resize(contents, postings.count);
    for (size_t i = 0; i < postings.count; i++)
        contents->items[i] = postings.items[i].content;
    vector_release(&postings);
}

void trigram_list_narrow(struct trigram_list *list, id_vector *contents)
{
    g_autofree bool *is_listed = g_new0(bool, contents->count);
    posting_vector postings = {0};
    for (size_t part = 0; contents->count && terms_postings_part(list->terms, part, &postings);
         part++) {
        size_t at = 0;
        VECTOR_FOREACH (const struct posting, posting, &postings) {
            while (at + 1 < contents->count && contents->items[at] < posting->content)
                at++;
            if (contents->items[at] == posting->content)
                is_listed[at] = true;
        }
    }
    vector_release(&postings);
    size_t kept = 0;
    for (size_t i = 0; i < contents->count; i++)
        if (is_listed[i])
            contents->items[kept++] = contents->items[i];
    contents->count = kept;
}

/* Drops from `contents` each of `doubted` that is not among `cleared`. Each holds the next. */
static void drop_uncleared(id_vector *contents, const id_vector *doubted, const id_vector *cleared)
{
    size_t kept = 0;
    for (size_t i = 0, j = 0, k = 0; i < contents->count; i++) {
        int64_t content = contents->items[i];
        bool is_doubted = j < doubted->count && doubted->items[j] == content;
        bool is_cleared = k < cleared->count && cleared->items[k] == content;
        j += is_doubted;
        k += is_cleared;
        if (!is_doubted || is_cleared)
            contents->items[kept++] = content;
    }
    contents->count = kept;
}

static bool narrow_by_key(struct store *store, uint32_t key, id_vector *contents, GError **error)
{
    struct trigram_list *list = open_key(store, key);
    trigram_list_narrow(list, contents);
    return trigram_list_close(list, error);
}

static id_vector copy_of(const id_vector *ids)
{
    return (id_vector){g_memdup2(ids->items, ids->count * sizeof *ids->items), ids->count,
                       ids->count};
}

bool store_narrow_by_case(struct store *store, struct slice text, id_vector *contents,
                          GError **error)
{
    id_vector large = copy_of(contents);
    bool ok = large.count == 0 || narrow_by_key(store, CASE_KEYS_MARK, &large, error);
    id_vector cleared = copy_of(&large);
    for (size_t at = 1; ok && cleared.count && at + 1 < MIN(text.length, CASE_KEYS_TRIED); at++)
        if (g_ascii_islower(text.data[at]))
            ok = narrow_by_key(store, case_key((const uint8_t *)text.data + at - 1), &cleared,
                               error);
    drop_uncleared(contents, &large, &cleared);
    vector_release(&large);
    vector_release(&cleared);
    return ok;
}
