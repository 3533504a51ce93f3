#include "store/shards/copy.h"

#include "store/terms.h"
#include "store/writing/entity_table_writer.h"
#include "store/writing/segment_writer.h"
#include "util/read_ahead.h"

#include <stdlib.h>

/* A segment that is copied whole takes up the ids of all its shard. Bitmaps grow with the highest
 * id, so it may take only so many for each content that it brings. */
enum { IDS_PER_CONTENT_MAX = 4 };

struct shard_copy {
    struct store *index, *shard;
    int64_t last_id;       /* that the index has used */
    int64_t shard_last_id; /* likewise; dead postings may have any up to it */
    /* Of the segment in hand: */
    VECTOR(struct shard_content *) chosen; /* its new contents */
    struct segment_writer writer;
    /* Of the thread that reads the shard: */
    sqlite3_stmt *blocks;
    byte_vector rebased;
    size_t records_read;
};

static const char *interned_column(sqlite3_stmt *row, int column)
{
    return g_intern_string((const char *)sqlite3_column_text(row, column));
}

bool shard_read_contents(struct store *shard, shard_content_vector *contents, GError **error)
{
    sqlite3_stmt *rows =
        db_query(shard, "SELECT id, hash, analyser, checksum, language, lines, definitions,"
                        " occurrences, postings, problem, text, segment FROM content ORDER BY id");
    while (db_next(shard, rows)) {
        struct shard_content *each = vector_push(contents);
        *each = (struct shard_content){
            .content = {.id = sqlite3_column_int64(rows, 0),
                        .analyser = sqlite3_column_int64(rows, 2),
                        .checksum = sqlite3_column_int64(rows, 3),
                        .language = language_named(db_column(rows, 4)),
                        .lines = (uint32_t)sqlite3_column_int64(rows, 5),
                        .definitions = (uint32_t)sqlite3_column_int64(rows, 6),
                        .occurrences = (uint32_t)sqlite3_column_int64(rows, 7),
                        .postings = (uint32_t)sqlite3_column_int64(rows, 8),
                        .problem = interned_column(rows, 9)},
            .text = sqlite3_column_int64(rows, 10),
            .segment = sqlite3_column_int64(rows, 11)};
        struct slice hash = db_column(rows, 1);
        memcpy(&each->content.hash, hash.data, MIN(hash.length, sizeof each->content.hash));
    }
    return db_check(shard, error);
}

static int compare_with_content(const void *id, const void *content)
{
    int64_t other = ((const struct shard_content *)content)->content.id;
    return (*(const int64_t *)id > other) - (*(const int64_t *)id < other);
}

struct shard_content *shard_content_find(const shard_content_vector *contents, int64_t id)
{
    return vector_search(contents, &id, compare_with_content);
}

/* The first column of a row that must be there. */
static struct slice record_in(struct store *shard, sqlite3_stmt *row)
{
    if (db_next(shard, row))
        return db_column(row, 0);
    db_damaged(shard, "a content lacks a record");
    return slice_of("");
}

static struct new_content merged_content(const struct shard_content *each)
{
    struct new_content content = each->content;
    content.id = each->merged_id;
    return content;
}

static bool read_records(byte_vector *batch, void *data)
{
    struct shard_copy *copy = data;
    struct store *shard = copy->shard;
    const struct shard_content *each = copy->chosen.items[copy->records_read];
    put_varint(batch, copy->records_read++);
    put_slice(batch, record_in(shard, db_query(shard, "SELECT data FROM text WHERE id = ?",
                                               INT(each->text))));
    put_slice(batch, record_in(shard, db_query(shard, "SELECT data FROM analysis WHERE id = ?",
                                               INT(each->content.id))));
    return copy->records_read < copy->chosen.count && !shard->error;
}

static bool write_records(struct reader *batch, void *data)
{
    struct shard_copy *copy = data;
    struct new_content content = merged_content(copy->chosen.items[get_varint(batch)]);
    struct slice text = get_slice(batch);
    segment_add_records(copy->index, &content, text, get_slice(batch));
    return !copy->index->error;
}

/* The postings stay as they are: each block is told what to add to its ids. */
static bool read_block(byte_vector *batch, void *data)
{
    struct shard_copy *copy = data;
    if (!db_next(copy->shard, copy->blocks))
        return false;
    block_rebase(db_column(copy->blocks, 1), copy->last_id, &copy->rebased);
    put_slice(batch, db_column(copy->blocks, 0));
    put_slice(batch, slice_of_bytes(&copy->rebased));
    return true;
}

static bool write_block(struct reader *batch, void *data)
{
    struct shard_copy *copy = data;
    struct slice key = get_slice(batch);
    segment_writer_add(key, get_slice(batch), &copy->writer);
    return !copy->index->error;
}

static void copy_blocks(struct shard_copy *copy, int64_t segment)
{
    VECTOR_FOREACH (struct shard_content *, each, &copy->chosen)
        (*each)->merged_id = copy->last_id + (*each)->content.id;
    copy->blocks = db_query(copy->shard,
                            "SELECT key, data FROM block_key CROSS JOIN block ON id = block"
                            " WHERE segment = ? ORDER BY key",
                            INT(segment));
    read_ahead_run(&(struct read_ahead){read_block, write_block, copy});
    vector_release(&copy->rebased);
    copy->last_id += copy->shard_last_id;
}

/* For a segment of which the index has much already: packs the postings of the rest anew. */
static void copy_postings(struct shard_copy *copy, int64_t segment)
{
    int64_t first = copy->chosen.items[0]->content.id;
    uint64_t span = (uint64_t)((*vector_last(&copy->chosen))->content.id - first) + 1;
    g_autofree int64_t *merged_ids = g_new0(int64_t, span);
    VECTOR_FOREACH (struct shard_content *, each, &copy->chosen)
        merged_ids[(*each)->content.id - first] = (*each)->merged_id = ++copy->last_id;

    struct block_writer blocks = {.sink = segment_writer_add, .data = &copy->writer};
    struct terms *terms = terms_open_segments(copy->shard, &segment, 1);
    posting_vector postings = {0};
    for (struct slice term; terms_next(terms, &term);) {
        terms_postings(terms, &postings);
        VECTOR_KEEP(struct posting, posting, &postings,
                    (uint64_t)(posting->content - first) < span &&
                        (posting->content = merged_ids[posting->content - first]));
        if (postings.count)
            block_writer_add(&blocks, term, postings.items, postings.count);
    }
    block_writer_finish(&blocks);
    vector_release(&postings);
    GError *error = NULL;
    if (!terms_close(terms, &error))
        copy->shard->error = error;
}

static void copy_segment(struct shard_copy *copy, int64_t segment, int64_t postings)
{
    int64_t live = 0;
    VECTOR_FOREACH (struct shard_content *, each, &copy->chosen)
        live += (*each)->content.postings;
    bool is_whole = (postings - live) * 100 <= postings * DEAD_PERCENT_MAX &&
                    copy->shard_last_id <= (int64_t)copy->chosen.count * IDS_PER_CONTENT_MAX;
    copy->writer = segment_writer_start(copy->index);
    (is_whole ? copy_blocks : copy_postings)(copy, segment);
    copy->records_read = 0;
    read_ahead_run(&(struct read_ahead){read_records, write_records, copy});
    VECTOR_FOREACH (struct shard_content *, each, &copy->chosen) {
        struct new_content content = merged_content(*each);
        segment_writer_add_content(&copy->writer, &content);
    }
    segment_writer_finish(&copy->writer, is_whole ? postings : live);
    if (is_whole)
        db_run(copy->index, "UPDATE segment SET dead = ? WHERE id = ?", INT(postings - live),
               INT(copy->writer.id));
}

/* Checks both, and rolls the index back if either has failed. */
static bool check_both(struct store *index, struct store *shard, GError **error)
{
    if (shard->error) {
        g_clear_error(&index->error);
        index->error = g_steal_pointer(&shard->error);
    }
    return db_check(index, error);
}

bool shard_copy_contents(struct store *index, struct store *shard, shard_content_vector *contents,
                         GError **error)
{
    /* A new index has no log, and is thrown away unless it is published. */
    bool is_in_use = index->generation > 0;
    db_write(index);
    VECTOR_FOREACH (struct shard_content, each, contents) {
        struct new_content found = each->content;
        if (!store_find_content(index, &found, error))
            return false;
        each->merged_id = found.id;
        each->content.shared_text = found.shared_text;
    }
    struct shard_copy copy = {index, shard, .last_id = writer_drop_unfinished(index),
                              .shard_last_id = db_meta(shard, "settled_id")};
    sqlite3_stmt *segments = db_query(shard, "SELECT id, postings FROM segment");
    while (db_next(shard, segments)) {
        int64_t segment = sqlite3_column_int64(segments, 0);
        copy.chosen.count = 0;
        VECTOR_FOREACH (struct shard_content, each, contents)
            if (each->segment == segment && !each->merged_id)
                *vector_push(&copy.chosen) = each;
        if (!copy.chosen.count)
            continue;
        copy_segment(&copy, segment, sqlite3_column_int64(segments, 1));
        db_set_meta(index, "settled_id", INT(copy.last_id));
        if (is_in_use) /* in case the merge does not publish */
            db_set_meta(index, "has_garbage", INT(true));
    }
    vector_release(&copy.chosen);
    if (!check_both(index, shard, error))
        return false;
    if (is_in_use) /* which keeps the log short */
        db_commit(index);
    return db_check(index, error);
}

bool shard_copy_entity_table(struct store *index, struct store *shard, int64_t content,
                             int64_t *entity_table, GError **error)
{
    int64_t id = *entity_table;
    int64_t hash = db_integer(shard, "SELECT hash FROM view WHERE id = ?", INT(id));
    *entity_table = entity_table_find(index, content, hash);
    if (*entity_table)
        return check_both(index, shard, error);
    byte_vector unpacked = {0};
    sqlite3_stmt *row = db_query(shard, "SELECT hash, data FROM view WHERE id = ?", INT(id));
    if (db_next(shard, row))
        entity_table_unpack(shard, row, &unpacked);
    else
        db_damaged(shard, "the compiler's facts for a file are missing");
    bool ok = check_both(index, shard, error) &&
              entity_table_insert(index, content, slice_of_bytes(&unpacked), db_column(row, 1),
                                  entity_table, error);
    vector_release(&unpacked);
    return ok;
}

bool shard_read_revisions(struct store *shard, struct revision_changes *changes,
                          GStringChunk *strings, GError **error)
{
    bitmap members = {0};
    sqlite3_stmt *rows =
        db_has_revisions(shard)
            ? db_query(shard, "SELECT name, head, date, state, depth, heads, members FROM revision"
                              " WHERE last = " OPEN_ENDED " ORDER BY name")
            : NULL;
    while (db_next(shard, rows)) {
        struct new_revision *each = vector_push(&changes->added);
        *each = (struct new_revision){.revision = {.name = slice_dup(db_column(rows, 0)),
                                                   .commit = slice_dup(db_column(rows, 1)),
                                                   .date = sqlite3_column_int64(rows, 2),
                                                   .state = sqlite3_column_int64(rows, 3)},
                                      .depth = sqlite3_column_int64(rows, 4),
                                      .heads = slice_dup(db_column(rows, 5))};
        bitmap_add_all(&each->members, db_column(rows, 6));
        bitmap_add_all(&members, db_column(rows, 6));
    }
    bool ok = writer_file_versions(shard, &changes->versions, strings, error);
    VECTOR_KEEP(struct file_version, version, &changes->versions,
                bitmap_has(&members, version->id));
    vector_release(&members);
    return ok;
}

int64_t index_merged_purges(struct store *index)
{
    return db_meta(index, "merged_purges");
}

bool index_set_merged_purges(struct store *index, int64_t purges, GError **error)
{
    db_set_meta(index, "merged_purges", INT(purges));
    db_commit(index);
    return db_check(index, error);
}
