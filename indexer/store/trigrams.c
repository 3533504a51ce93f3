#include "store/trigrams.h"

#include "store/terms.h"
#include "store/trigram_term.h"

bool store_trigram_contents(struct store *store, const char trigram[3], id_vector *contents,
                            GError **error)
{
    uint32_t key = 0;
    for (size_t i = 0; i < 3; i++)
        key = trigram_shift(key, trigram_code((uint8_t)trigram[i]));
    uint8_t bytes[TRIGRAM_TERM_BYTES];
    struct terms *terms = terms_open(store, trigram_term(key, bytes));
    posting_vector postings = {0};
    struct slice term;
    if (terms_next(terms, &term))
        terms_postings(terms, &postings);
    vector_resize(contents, postings.count);
    for (size_t i = 0; i < postings.count; i++)
        contents->items[i] = postings.items[i].content;
    vector_release(&postings);
    return terms_close(terms, error);
}
