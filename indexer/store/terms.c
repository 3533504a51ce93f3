#include "store/terms.h"

#include "store/database.h"
#include "util/hash.h"

/* A place in one segment. */
struct cursor {
    int64_t next_block, last_block;
    byte_vector bytes;
    struct block_reader block;
};

struct terms {
    struct store *store;
    bool has_trigrams;               /* which come after all words */
    bool is_whole;                   /* with the postings of every revision */
    bool deletes_blocks;             /* once it has read them */
    byte_vector prefix;              /* folded */
    VECTOR(struct cursor *) heap;    /* those that are past the current word, least first */
    VECTOR(struct cursor *) current; /* those that are at it */
    posting_vector spare;
};

static struct slice cursor_term(const struct cursor *cursor)
{
    return slice_of_bytes(&cursor->block.term);
}

static void cursor_free(struct cursor *cursor)
{
    vector_release(&cursor->bytes);
    vector_release(&cursor->block.term);
    g_free(cursor);
}

static bool load_block(struct terms *terms, struct cursor *cursor)
{
    struct store *store = terms->store;
    sqlite3_stmt *row =
        db_query(store, "SELECT data, checksum FROM block WHERE id = ?", INT(cursor->next_block));
    if (!db_next(store, row)) {
        db_damaged(store, "a block of words is missing");
        return false;
    }
    struct slice data = db_column(row, 0);
    if (checksum_of(data) != sqlite3_column_int64(row, 1)) {
        db_damaged(store, "a block of words fails its checksum");
        return false;
    }
    cursor->bytes.count = cursor->block.term.count = 0;
    put_bytes(&cursor->bytes, data.data, data.length);
    cursor->block.reader = reader_of(slice_of_bytes(&cursor->bytes));
    if (terms->deletes_blocks) {
        sqlite3_reset(row);
        db_run(store, "DELETE FROM block WHERE id = ?", INT(cursor->next_block));
    }
    cursor->next_block++;
    return true;
}

static bool cursor_next(struct terms *terms, struct cursor *cursor)
{
    struct store *store = terms->store;
    while (!block_reader_next(&cursor->block)) {
        if (cursor->block.reader.failed)
            db_damaged(store, "a block of words cannot be read");
        if (store->error || cursor->next_block > cursor->last_block || !load_block(terms, cursor))
            return false;
    }
    return true;
}

/* At one word, older segments come first: their postings then seldom need merging. */
static bool precedes(const struct cursor *a, const struct cursor *b)
{
    int order = term_compare(cursor_term(a), cursor_term(b));
    return order ? order < 0 : a->last_block < b->last_block;
}

static void heap_push(struct terms *terms, struct cursor *cursor)
{
    size_t at = terms->heap.count;
    *vector_push(&terms->heap) = cursor;
    struct cursor **heap = terms->heap.items;
    for (; at > 0 && precedes(cursor, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = cursor;
}

static struct cursor *heap_pop(struct terms *terms)
{
    struct cursor **heap = terms->heap.items;
    struct cursor *least = heap[0];
    size_t count = --terms->heap.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], heap[count]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return least;
}

/* Moves a cursor to its next word that has the prefix. If there is none, frees it. */
static bool advance(struct terms *terms, struct cursor *cursor)
{
    struct slice prefix = slice_of_bytes(&terms->prefix);
    while (cursor_next(terms, cursor)) {
        struct slice start = cursor_term(cursor);
        if (term_is_trigram(start) && !terms->has_trigrams)
            break;
        start.length = MIN(start.length, prefix.length);
        int order = term_compare_folded(start, prefix);
        if (order == 0)
            return true;
        if (order > 0)
            break;
    }
    cursor_free(cursor);
    return false;
}

static void add_cursors(struct terms *terms, sqlite3_stmt *ranges)
{
    while (db_next(terms->store, ranges)) {
        struct cursor *cursor = g_new0(struct cursor, 1);
        cursor->next_block = sqlite3_column_int64(ranges, 0);
        cursor->last_block = sqlite3_column_int64(ranges, 1);
        if (advance(terms, cursor))
            heap_push(terms, cursor);
    }
}

static struct terms *terms_new(struct store *store)
{
    struct terms *terms = g_new0(struct terms, 1);
    terms->store = store;
    store_resume(store);
    return terms;
}

#define BLOCK_RANGES                                                                     \
    "SELECT coalesce((SELECT block FROM block_key WHERE segment = id AND key <= ? ORDER" \
    " BY key DESC LIMIT 1), first_block), last_block FROM segment"

struct terms *terms_open_in(struct store *store, int64_t segment, struct slice prefix)
{
    struct terms *terms = terms_new(store);
    terms->has_trigrams = term_is_trigram(prefix);
    for (size_t i = 0; i < prefix.length; i++)
        *vector_push(&terms->prefix) = fold_byte(prefix.data[i]);
    struct slice key = slice_of_bytes(&terms->prefix);
    add_cursors(terms, segment
                           ? db_query(store, BLOCK_RANGES " WHERE id = ?", BLOB(key), INT(segment))
                           : db_query(store, BLOCK_RANGES, BLOB(key)));
    return terms;
}

struct terms *terms_open(struct store *store, struct slice prefix)
{
    return terms_open_in(store, 0, prefix);
}

static struct terms *add_segments(struct terms *terms, const int64_t *segments, size_t count)
{
    struct store *store = terms->store;
    terms->has_trigrams = terms->is_whole = true;
    for (size_t i = 0; i < count; i++)
        add_cursors(terms,
                    db_query(store, "SELECT first_block, last_block FROM segment WHERE id = ?",
                             INT(segments[i])));
    return terms;
}

struct terms *terms_open_segments(struct store *store, const int64_t *segments, size_t count)
{
    return add_segments(terms_new(store), segments, count);
}

struct terms *terms_take_segments(struct store *store, const int64_t *segments, size_t count)
{
    struct terms *terms = terms_new(store);
    terms->deletes_blocks = true;
    return add_segments(terms, segments, count);
}

static bool is_before_all(const struct terms *terms, struct slice term)
{
    return terms->heap.count == 0 || term_compare(term, cursor_term(terms->heap.items[0])) < 0;
}

bool terms_next(struct terms *terms, struct slice *term)
{
    for (; terms->current.count; terms->current.count--) {
        struct cursor *cursor = *vector_last(&terms->current);
        if (!advance(terms, cursor))
            continue;
        /* A folder's words start alike, so the next word is often in the same segment. */
        if (terms->current.count == 1 && is_before_all(terms, cursor_term(cursor))) {
            *term = cursor_term(cursor);
            return !terms->store->error;
        }
        heap_push(terms, cursor);
    }
    if (terms->heap.count == 0 || terms->store->error)
        return false;
    *term = cursor_term(terms->heap.items[0]);
    while (terms->heap.count && slice_equal(cursor_term(terms->heap.items[0]), *term)) {
        struct cursor *cursor = heap_pop(terms);
        *vector_push(&terms->current) = cursor;
    }
    return true;
}

/* Sorts a list whose first `sorted` postings are in order, as are the rest. */
static void merge_tail(posting_vector *postings, size_t sorted, posting_vector *spare)
{
    size_t tail = postings->count - sorted;
    struct posting *items = postings->items;
    if (sorted == 0 || tail == 0 || items[sorted - 1].content <= items[sorted].content)
        return;
    vector_resize(spare, tail);
    memcpy(spare->items, items + sorted, tail * sizeof *items);
    for (size_t at = postings->count; tail > 0;)
        items[--at] = sorted > 0 && items[sorted - 1].content > spare->items[tail - 1].content
                          ? items[--sorted]
                          : spare->items[--tail];
}

/* Drops the others, from `first` on. Each would cost its reader a search for its files. */
static void keep_contents(posting_vector *postings, size_t first, const bitmap *contents)
{
    size_t kept = first;
    for (size_t i = first; i < postings->count; i++)
        if (bitmap_has(contents, postings->items[i].content))
            postings->items[kept++] = postings->items[i];
    postings->count = kept;
}

void terms_postings(struct terms *terms, posting_vector *postings)
{
    const bitmap *contents = terms->is_whole ? NULL : db_picked_contents(terms->store);
    postings->count = 0;
    for (size_t i = 0; i < terms->current.count; i++) {
        struct block_reader *block = &terms->current.items[i]->block;
        size_t known = postings->count;
        block_reader_postings(block, postings);
        if (contents)
            keep_contents(postings, known, contents);
        merge_tail(postings, known, &terms->spare);
        if (block->reader.failed)
            db_damaged(terms->store, "a list of postings cannot be read");
    }
}

bool terms_find_posting(struct terms *terms, unsigned flags,
                        bool (*accepts)(int64_t content, void *data), void *data)
{
    const bitmap *contents = db_picked_contents(terms->store);
    for (size_t i = 0; i < terms->current.count; i++) {
        const struct block_reader *block = &terms->current.items[i]->block;
        struct reader reader = reader_of(block->postings);
        for (struct posting posting = {.content = block->base};
             word_postings_next(&reader, &posting);)
            if ((posting.flags & flags) && (!contents || bitmap_has(contents, posting.content)) &&
                accepts(posting.content, data))
                return true;
        if (reader.failed)
            db_damaged(terms->store, "a list of postings cannot be read");
    }
    return false;
}

size_t terms_postings_size(const struct terms *terms)
{
    size_t size = 0;
    for (size_t i = 0; i < terms->current.count; i++)
        size += terms->current.items[i]->block.postings.length;
    return size;
}

bool terms_close(struct terms *terms, GError **error)
{
    struct store *store = terms->store;
    for (size_t i = 0; i < terms->heap.count; i++)
        cursor_free(terms->heap.items[i]);
    for (size_t i = 0; i < terms->current.count; i++)
        cursor_free(terms->current.items[i]);
    vector_release(&terms->heap);
    vector_release(&terms->current);
    vector_release(&terms->prefix);
    vector_release(&terms->spare);
    g_free(terms);
    return db_check(store, error);
}
