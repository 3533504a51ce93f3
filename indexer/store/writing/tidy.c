/* What a run does after publishing: drop, merge, shrink. Each step is a transaction of its own,
 * and one that is cut short is done by the next run. */
#include "store/log_guard.h"
#include "store/terms.h"
#include "store/trigrams.h"
#include "store/writing/segment_writer.h"
#include "store/writing/units.h"
#include "store/writing/writer.h"
#include "util/vector.h"

enum {
    /* Each segment costs a lookup one seek; each merge costs its bytes again. */
    TIER_RATIO = 4,
    SMALL_BYTES = 8 << 20,
    SMALL_SEGMENTS_MAX = 3,
    LARGE_SEGMENTS_PER_TIER = 12,
    READER_WAIT_MS = 2000,
    /* Of a light tidy: the largest segment that it merges, and how seldom it looks for garbage. */
    LIGHT_BYTES_MAX = 512 << 10,
    LIGHT_GENERATIONS = 16,
};

struct segment {
    int64_t id, bytes;
    bool is_stale; /* too many of its postings are of dropped contents */
};

/* How many segments may stay apart: of the small ones, and in each tier of the large ones. */
struct segment_limits {
    size_t small, per_tier;
};

static const struct segment_limits index_limits = {SMALL_SEGMENTS_MAX, LARGE_SEGMENTS_PER_TIER};

/* What each shard merges on its own machine, the merged index is spared. */
static const struct segment_limits shard_limits = {1, 1};

static void read_ids(struct store *store, sqlite3_stmt *rows, id_vector *ids)
{
    while (db_next(store, rows))
        *vector_push(ids) = sqlite3_column_int64(rows, 0);
}

static void drop_content(struct store *store, int64_t id)
{
    db_run(store,
           "UPDATE segment SET dead = dead + content.postings FROM content"
           " WHERE content.id = ? AND segment.id = content.segment",
           INT(id));
    db_run(store,
           "DELETE FROM text WHERE id = (SELECT text FROM content AS this WHERE id = ?1 AND NOT"
           " EXISTS (SELECT 1 FROM content WHERE hash = this.hash AND +text = this.text"
           " AND id != ?1))",
           INT(id));
    db_run(store, "DELETE FROM analysis WHERE id = ?", INT(id));
    db_run(store, "DELETE FROM content WHERE id = ?", INT(id));
}

/* Returns the number of words' postings written, which is what contents count. */
static int64_t copy_terms(struct segment_writer *merged, const id_vector *segments,
                          const bitmap *live)
{
    struct block_writer blocks = {.sink = segment_writer_add, .data = merged};
    struct terms *terms = terms_take_segments(merged->store, segments->items, segments->count);
    posting_vector postings = {0};
    int64_t total = 0;
    for (struct slice term; terms_next(terms, &term);) {
        terms_postings(terms, &postings);
        VECTOR_KEEP(struct posting, posting, &postings, bitmap_has(live, posting->content));
        if (postings.count)
            block_writer_add(&blocks, term, postings.items, postings.count);
        total += term_is_trigram(term) ? 0 : (int64_t)postings.count;
    }
    block_writer_finish(&blocks);
    vector_release(&postings);
    GError *error = NULL;
    if (!terms_close(terms, &error))
        merged->store->error = error;
    return total;
}

/* In one pass, since no index leads from a segment to its contents. Adds them to `moved`. */
static void move_contents(struct store *store, const id_vector *segments, int64_t to, bitmap *moved)
{
    bitmap from = {0};
    VECTOR_FOREACH (const int64_t, segment, segments)
        bitmap_add(&from, *segment);
    id_vector contents = {0};
    sqlite3_stmt *rows = db_query(store, "SELECT id, segment FROM content");
    while (db_next(store, rows))
        if (bitmap_has(&from, sqlite3_column_int64(rows, 1)))
            *vector_push(&contents) = sqlite3_column_int64(rows, 0);
    VECTOR_FOREACH (const int64_t, id, &contents) {
        db_run(store, "UPDATE content SET segment = ? WHERE id = ?", INT(to), INT(*id));
        bitmap_add(moved, *id);
    }
    vector_release(&contents);
    vector_release(&from);
}

static void merge(struct store *store, const id_vector *segments)
{
    db_write(store);
    struct segment_writer merged = segment_writer_start(store);
    bitmap live = {0};
    move_contents(store, segments, merged.id, &live);
    if (live.count)
        segment_writer_finish(&merged, copy_terms(&merged, segments, &live));
    VECTOR_FOREACH (const int64_t, segment, segments) {
        db_run(store,
               "DELETE FROM block WHERE id BETWEEN (SELECT first_block FROM segment WHERE id = ?1)"
               " AND (SELECT last_block FROM segment WHERE id = ?1)",
               INT(*segment));
        db_run(store, "DELETE FROM block_key WHERE segment = ?", INT(*segment));
        db_run(store, "DELETE FROM segment WHERE id = ?", INT(*segment));
    }
    vector_release(&live);
    db_commit(store);
}

/* A run is often killed so as to leave out a file. No path tells whether a content that was never
 * published is secret, so its segment is to be written again without its words. */
static void note_segment(struct store *store, int64_t content, id_vector *segments)
{
    int64_t segment = db_integer(store, "SELECT segment FROM content WHERE id = ?", INT(content));
    VECTOR_FOREACH (const int64_t, noted, segments)
        if (*noted == segment)
            return;
    *vector_push(segments) = segment;
}

static void drop_garbage(struct store *store)
{
    if (!db_meta(store, "has_garbage"))
        return;
    db_write(store);
    int64_t first_killed = db_meta(store, "first_killed_id");
    if (first_killed) {
        db_script(store, "PRAGMA secure_delete = ON");
        db_run(store, "DELETE FROM meta WHERE key = 'first_killed_id'");
    }
    db_run(store, "DELETE FROM file WHERE last < ?", INT(store->generation));
    db_set_meta(store, "oldest_generation", INT(store->generation));
    id_vector unused = {0};
    read_ids(store,
             db_query(store, "SELECT id FROM content WHERE NOT EXISTS"
                             " (SELECT 1 FROM file WHERE content = +id)"),
             &unused);
    bitmap in_revisions = {0};
    bool has_old_revisions = revisions_tidy(store, &in_revisions);
    id_vector segments = {0};
    VECTOR_FOREACH (const int64_t, id, &unused) {
        if (bitmap_has(&in_revisions, *id))
            continue;
        if (first_killed && *id >= first_killed)
            note_segment(store, *id, &segments);
        drop_content(store, *id);
    }
    vector_release(&in_revisions);
    vector_release(&unused);
    bool has_old_entity_tables = unit_table_tidy(store);
    db_set_meta(store, "has_garbage",
                INT(has_old_entity_tables || has_old_revisions ||
                    db_integer(store, "SELECT 1 FROM file WHERE last < " OPEN_ENDED " LIMIT 1")));
    if (segments.count)
        merge(store, &segments);
    vector_release(&segments);
    db_commit(store);
}

/* How many of the smallest segments to merge, so that each left is far larger than the last. */
static size_t small_run(const struct segment *segments, size_t count, size_t limit)
{
    size_t small = 0;
    size_t run = 0;
    for (int64_t total = 0; small < count && segments[small].bytes < SMALL_BYTES; small++) {
        if (small == 1 || segments[small].bytes <= total * 2)
            run = small + 1;
        total += segments[small].bytes;
    }
    return small > limit ? run : 0;
}

/* Fills `chosen` from `segments`, which are in order of size, with those to merge next. */
static void choose(const struct segment *segments, size_t count, struct segment_limits limits,
                   id_vector *chosen)
{
    size_t first = 0;
    size_t end = small_run(segments, count, limits.small);
    for (size_t at = 0; end == 0 && at + limits.per_tier < count; at++) {
        while (at + end < count && segments[at + end].bytes <= segments[at].bytes * TIER_RATIO)
            end++;
        first = at;
        end = end > limits.per_tier ? at + end : 0;
    }
    for (size_t at = 0; at < count; at++)
        if ((at >= first && at < end) || segments[at].is_stale)
            *vector_push(chosen) = segments[at].id;
}

/* Leaves alone those of more than `bytes_max`. */
static void merge_segments(struct store *store, struct segment_limits limits, int64_t bytes_max)
{
    VECTOR(struct segment) segments = {0};
    id_vector chosen = {0};
    do {
        segments.count = chosen.count = 0;
        sqlite3_stmt *rows = db_query(store,
                                      "SELECT id, bytes, dead * 100 > postings * ? FROM segment"
                                      " WHERE bytes <= ? ORDER BY bytes, id",
                                      INT(DEAD_PERCENT_MAX), INT(bytes_max));
        while (db_next(store, rows))
            *vector_push(&segments) =
                (struct segment){sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                                 sqlite3_column_int(rows, 2)};
        choose(segments.items, segments.count, limits, &chosen);
        if (chosen.count)
            merge(store, &chosen);
    } while (chosen.count);
    vector_release(&segments);
    vector_release(&chosen);
}

static bool tidy(struct store *store, struct segment_limits limits, GError **error)
{
    drop_garbage(store);
    merge_segments(store, limits, INT64_MAX);
    if (db_integer(store, "PRAGMA freelist_count"))
        db_run(store, "PRAGMA incremental_vacuum");
    db_commit(store);
    sqlite3_busy_timeout(store->db, READER_WAIT_MS);
    log_guard_checkpoint(store);
    return db_check(store, error);
}

bool writer_tidy(struct store *store, GError **error)
{
    if (!db_is_shard(store))
        return tidy(store, index_limits, error);
    /* No reader needs its generation before. */
    store->generation = db_meta(store, "generation");
    return tidy(store, shard_limits, error);
}

bool writer_tidy_merged(struct store *store, size_t shards, GError **error)
{
    struct segment_limits limits = {index_limits.small + shards, index_limits.per_tier + shards};
    return tidy(store, limits, error);
}

bool writer_tidy_lightly(struct store *store, GError **error)
{
    if (store->generation - db_meta(store, "oldest_generation") >= LIGHT_GENERATIONS)
        drop_garbage(store);
    merge_segments(store, index_limits, LIGHT_BYTES_MAX);
    sqlite3_busy_timeout(store->db, 0);
    log_guard_checkpoint(store);
    return db_check(store, error);
}

bool writer_log_remains(const struct store *store)
{
    return log_guard_read(store) > 0;
}

bool writer_compact(struct store *store, GError **error)
{
    db_write(store);
    store->generation = db_meta(store, "generation");
    writer_drop_unfinished(store);
    drop_garbage(store);
    id_vector segments = {0};
    read_ids(store, db_query(store, "SELECT id FROM segment"), &segments);
    if (segments.count > 1 || db_integer(store, "SELECT dead FROM segment"))
        merge(store, &segments);
    vector_release(&segments);
    db_run(store, "PRAGMA incremental_vacuum");
    db_run(store, "DELETE FROM meta WHERE key = 'must_purge'");
    db_commit(store);
    return db_check(store, error);
}

bool writer_must_purge(struct store *store)
{
    return db_meta(store, "must_purge");
}

bool writer_purge(struct store *store, GError **error)
{
    db_script(store, "PRAGMA secure_delete = ON");
    return writer_compact(store, error) && writer_tidy(store, error);
}
