/* Walks the words of all segments as one list, in the order of store/records/block.h.
 *
 * Postings may name contents that no file of the generation holds, but none that only other
 * revisions do. Segments change between transactions, so a walk must end before store_pause. */
#ifndef SEXTANT_STORE_TERMS_H
#define SEXTANT_STORE_TERMS_H

#include "store/records/block.h"
#include "store/store.h"

struct terms;

/* The words that start with `prefix`, ignoring ASCII case. Never fails; terms_close tells. */
struct terms *terms_open(struct store *store, struct slice prefix);

/* The same in one segment; in all for 0. */
struct terms *terms_open_in(struct store *store, int64_t segment, struct slice prefix);

/* Every word of just these segments, and then their trigrams, with all their postings. */
struct terms *terms_open_segments(struct store *store, const int64_t *segments, size_t count);

/* The same, but deletes each block as it reads it. Their merged blocks then reuse those pages, so
 * the file neither grows nor has to be shrunk again. */
struct terms *terms_take_segments(struct store *store, const int64_t *segments, size_t count);

/* Moves to the next word, which is borrowed until the next move. */
bool terms_next(struct terms *terms, struct slice *term);

/* Replaces the contents of `postings` with the current word's, in rising order of content. */
void terms_postings(struct terms *terms, posting_vector *postings);

/* Whether it has one with any of `flags` whose content is accepted. Decodes no further than that.
 */
bool terms_find_posting(struct terms *terms, unsigned flags,
                        bool (*accepts)(int64_t content, void *data), void *data);

/* How many bytes the current word's postings take. */
size_t terms_postings_size(const struct terms *terms);

/* Frees the walk, and fails if any step of it did. */
bool terms_close(struct terms *terms, GError **error);

#endif
