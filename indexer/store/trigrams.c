#include "store/trigrams.h"

#include "store/database.h"
#include "store/records/trigram_term.h"
#include "store/terms.h"

enum { CASE_KEYS_TRIED = 32 };

struct trigram_list {
    struct terms *terms;
    size_t size;
};

bool store_segments(struct store *store, id_vector *segments, GError **error)
{
    store_resume(store);
    sqlite3_stmt *rows = db_query(store, "SELECT id FROM segment ORDER BY bytes DESC");
    while (db_next(store, rows))
        *vector_push(segments) = sqlite3_column_int64(rows, 0);
    return db_check(store, error);
}

static struct trigram_list *open_key(struct store *store, int64_t segment, uint32_t key)
{
    uint8_t bytes[TRIGRAM_TERM_BYTES];
    struct terms *terms = terms_open_in(store, segment, trigram_term(key, bytes));
    struct slice term;
    struct trigram_list *list = g_new(struct trigram_list, 1);
    *list = (struct trigram_list){terms, terms_next(terms, &term) ? terms_postings_size(terms) : 0};
    return list;
}

struct trigram_list *trigram_list_open(struct store *store, int64_t segment, const char trigram[3])
{
    uint32_t key = 0;
    for (size_t i = 0; i < 3; i++)
        key = trigram_shift(key, trigram_code((uint8_t)trigram[i]));
    return open_key(store, segment, key);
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
    posting_vector postings = {0};
    terms_postings(list->terms, &postings);
    size_t kept = 0;
    for (size_t i = 0, at = 0; i < contents->count; i++) {
        while (at < postings.count && postings.items[at].content < contents->items[i])
            at++;
        if (at < postings.count && postings.items[at].content == contents->items[i])
            contents->items[kept++] = contents->items[i];
    }
    contents->count = kept;
    vector_release(&postings);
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

static bool narrow_by_key(struct store *store, int64_t segment, uint32_t key, id_vector *contents,
                          GError **error)
{
    struct trigram_list *list = open_key(store, segment, key);
    trigram_list_narrow(list, contents);
    return trigram_list_close(list, error);
}

static id_vector copy_of(const id_vector *ids)
{
    return (id_vector){g_memdup2(ids->items, ids->count * sizeof *ids->items), ids->count,
                       ids->count};
}

bool store_narrow_by_case(struct store *store, int64_t segment, struct slice text,
                          id_vector *contents, GError **error)
{
    id_vector large = copy_of(contents);
    bool ok = large.count == 0 || narrow_by_key(store, segment, CASE_KEYS_MARK, &large, error);
    id_vector cleared = copy_of(&large);
    for (size_t at = 1; ok && cleared.count && at + 1 < MIN(text.length, CASE_KEYS_TRIED); at++)
        if (g_ascii_islower(text.data[at]))
            ok = narrow_by_key(store, segment, case_key((const uint8_t *)text.data + at - 1),
                               &cleared, error);
    drop_uncleared(contents, &large, &cleared);
    vector_release(&large);
    vector_release(&cleared);
    return ok;
}
