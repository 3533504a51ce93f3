#include "store/writing/writer.h"

#include "store/log_guard.h"
#include "store/remembered.h"
#include "store/writing/salvage.h"
#include "store/writing/segment_writer.h"
#include "store/writing/units.h"
#include "util/bytes.h"

/* Records are committed in lots, which keeps the log short. */
enum { UNCOMMITTED_BYTES_MAX = 32 << 20 };

static int compare_with_state(const void *path, const void *file)
{
    return strcmp(path, ((const struct file_state *)file)->path);
}

const struct file_state *file_state_find(const file_state_vector *files, const char *path)
{
    return vector_search(files, path, compare_with_state);
}

void publication_release(struct publication *publication)
{
    vector_release(&publication->added);
    vector_release(&publication->removed);
    vector_release(&publication->restamped);
    revision_changes_release(&publication->revisions);
}

int64_t writer_drop_unfinished(struct store *store)
{
    /* Records up to this id belong to finished contents; only a killed run leaves later ones. */
    int64_t settled = db_meta(store, "settled_id");
    int64_t last = MAX(db_integer(store, "SELECT max(id) FROM analysis"), settled);
    if (last > settled) {
        db_run(store, "DELETE FROM analysis WHERE id > ? AND id NOT IN (SELECT id FROM content)",
               INT(settled));
        db_run(store, "DELETE FROM text WHERE id > ? AND id NOT IN (SELECT text FROM content)",
               INT(settled));
        db_set_meta(store, "settled_id", INT(last));
        db_set_meta(store, "has_garbage", INT(true));
    }
    return last;
}

static void remember(struct store *store, const struct publication *publication)
{
    store_remember(store, publication->root, publication->saved_settings);
    store_sum_settings(store);
}

/* Tidying overwrites what a killed run took in and no later one wants, however many come between.
 */
static void notice_kill(struct store *store)
{
    int64_t settled = store->generation > 0 ? db_meta(store, "settled_id") : 0;
    if (db_integer(store, "SELECT max(id) FROM analysis") <= settled)
        return;
    db_script(store, "PRAGMA secure_delete = ON");
    if (!db_meta(store, "first_killed_id"))
        db_set_meta(store, "first_killed_id", INT(settled + 1));
    db_set_meta(store, "has_garbage", INT(true));
}

bool writer_start(struct store *store, const struct publication *publication, int64_t *first_id,
                  GError **error)
{
    db_write(store);
    /* So that a bare run can finish a first one that was killed. */
    if (store->generation == 0)
        remember(store, publication);
    notice_kill(store);
    *first_id = writer_drop_unfinished(store) + 1;
    db_commit(store);
    return db_check(store, error);
}

static const char *keep_string(GStringChunk *strings, sqlite3_stmt *row, int column)
{
    if (sqlite3_column_type(row, column) == SQLITE_NULL)
        return NULL;
    struct slice value = db_column(row, column);
    return g_string_chunk_insert_len(strings, value.data, (gssize)value.length);
}

#define CURRENT_FILES                                                                        \
    "SELECT path, size, mtime, ctime, inode, content, analyser, problem, language FROM file" \
    " WHERE +first <= ?1 AND +last >= ?1"

static void read_states(struct store *store, sqlite3_stmt *rows, file_state_vector *files,
                        GStringChunk *strings)
{
    while (db_next(store, rows))
        *vector_push(files) = (struct file_state){
            .path = keep_string(strings, rows, 0),
            .stamp = {sqlite3_column_int64(rows, 1), sqlite3_column_int64(rows, 2),
                      sqlite3_column_int64(rows, 3), sqlite3_column_int64(rows, 4)},
            .content = sqlite3_column_int64(rows, 5),
            .analyser = sqlite3_column_int64(rows, 6),
            .problem = keep_string(strings, rows, 7),
            .language = language_named(db_column(rows, 8)),
        };
}

bool writer_current_files(struct store *store, file_state_vector *files, GStringChunk *strings,
                          GError **error)
{
    store_resume(store);
    read_states(
        store,
        db_query(store, CURRENT_FILES " AND path NOT NULL ORDER BY path", INT(store->generation)),
        files, strings);
    return db_check(store, error);
}

bool writer_files_at(struct store *store, const char *path, file_state_vector *files,
                     GStringChunk *strings, GError **error)
{
    store_resume(store);
    /* '0' is the byte after '/'. */
    g_autofree char *first = g_strconcat(path, "/", NULL);
    g_autofree char *end = g_strconcat(path, "0", NULL);
    read_states(store,
                db_query(store,
                         CURRENT_FILES
                         " AND path >= ?2 AND path < ?4 AND (+path = ?2 OR +path >= ?3)"
                         " ORDER BY path",
                         INT(store->generation), BLOB(slice_of(path)), BLOB(slice_of(first)),
                         BLOB(slice_of(end))),
                files, strings);
    return db_check(store, error);
}

bool store_find_content(struct store *store, struct new_content *content, GError **error)
{
    content->id = content->shared_text = 0;
    sqlite3_stmt *rows =
        db_query(store, "SELECT id, text, analyser = ? FROM content WHERE hash = ?",
                 INT(content->analyser), BLOB(slice_of_hash(&content->hash)));
    while (db_next(store, rows)) {
        content->shared_text = sqlite3_column_int64(rows, 1);
        if (sqlite3_column_int(rows, 2))
            content->id = sqlite3_column_int64(rows, 0);
    }
    return db_check(store, error);
}

bool store_content_is_partial(struct store *store, int64_t content)
{
    return db_integer(store, "SELECT problem NOT NULL FROM content WHERE id = ?", INT(content));
}

bool writer_add_content(struct store *store, const struct new_content *content, struct slice text,
                        struct slice analysis, GError **error)
{
    db_write(store);
    segment_add_records(store, content, text, analysis);
    store->uncommitted_bytes += text.length + analysis.length;
    if (store->uncommitted_bytes > UNCOMMITTED_BYTES_MAX)
        db_commit(store);
    return db_check(store, error);
}

bool writer_add_segment(struct store *store, struct slice blocks,
                        const struct new_content *contents, size_t count, GError **error)
{
    db_write(store);
    struct segment_writer segment = segment_writer_start(store);
    for (struct reader reader = reader_of(blocks); reader.left;) {
        struct slice key = get_slice(&reader);
        segment_writer_add(key, get_slice(&reader), &segment);
    }
    int64_t postings = 0;
    for (const struct new_content *content = contents; content < contents + count; content++) {
        segment_writer_add_content(&segment, content);
        postings += content->postings;
    }
    segment_writer_finish(&segment, postings);
    db_commit(store);
    return db_check(store, error);
}

static void write_files(struct store *store, const struct publication *publication,
                        int64_t generation)
{
    for (size_t i = 0; i < publication->removed.count; i++)
        db_run(store, "UPDATE file SET last = ? WHERE path = ? AND +last = " OPEN_ENDED,
               INT(generation - 1), BLOB(slice_of(publication->removed.items[i])));
    VECTOR_FOREACH (const struct file_state, file, &publication->added)
        db_run(store,
               "INSERT INTO file VALUES (?, ?, " OPEN_ENDED ", ?, ?, ?, ?, ?, ?, ?,"
               " coalesce(?10, (SELECT language FROM content WHERE id = ?3)))",
               BLOB(slice_of(file->path)), INT(generation), INT(file->content), INT(file->analyser),
               INT(file->stamp.size), INT(file->stamp.mtime), INT(file->stamp.ctime),
               INT(file->stamp.inode), TEXT(file->problem),
               TEXT(file->language != LANGUAGE_TEXT ? language_name(file->language) : NULL));
}

static void write_totals(struct store *store)
{
    static const char *const keys[] = {"files",       "source_bytes", "lines",  "definitions",
                                       "occurrences", "contents",     "skipped"};
    sqlite3_stmt *row = db_query(
        store, "SELECT sum(copies), sum(size * copies), sum(lines * copies),"
               " sum(definitions * copies), sum(occurrences * copies), count(*),"
               " (SELECT count(*) FROM file WHERE content = 0 AND last = " OPEN_ENDED ")"
               " FROM (SELECT content, size, count(*) AS copies FROM file WHERE content > 0"
               " AND last = " OPEN_ENDED " GROUP BY content) CROSS JOIN content ON id = content");
    bool has_row = db_next(store, row);
    for (int i = 0; has_row && i < (int)G_N_ELEMENTS(keys); i++)
        db_set_meta(store, keys[i], INT(sqlite3_column_int64(row, i)));
}

static void write_report(struct store *store, const struct run_report *report)
{
    db_set_meta(store, "finished", INT(report->finished));
    db_set_meta(store, "duration_ms", INT(report->duration_ms));
    db_set_meta(store, "added", INT(report->added));
    db_set_meta(store, "changed", INT(report->changed));
    db_set_meta(store, "removed", INT(report->removed));
    db_set_meta(store, "unchanged", INT(report->unchanged));
    db_set_meta(store, "analysed", INT(report->analysed));
}

bool writer_publish(struct store *store, const struct publication *publication, GError **error)
{
    db_commit(store);
    db_script(store, "PRAGMA synchronous = FULL");
    db_write(store);
    bool has_new_facts =
        publication->unit_table && unit_table_publish(store, publication->unit_table);
    if (publication->added.count || publication->removed.count || has_new_facts ||
        publication->revisions.added.count || publication->revisions.removed.count ||
        store->generation == 0) {
        write_files(store, publication, store->generation + 1);
        revisions_publish(store, &publication->revisions, store->generation + 1);
        if (!publication->unit_table)
            unit_table_outdate(store, publication);
        write_totals(store);
        db_set_meta(store, "generation", INT(store->generation + 1));
    }
    VECTOR_FOREACH (const struct file_state, file, &publication->restamped)
        db_run(store, "UPDATE file SET ctime = ?, inode = ? WHERE path = ? AND +last = " OPEN_ENDED,
               INT(file->stamp.ctime), INT(file->stamp.inode), BLOB(slice_of(file->path)));
    if (publication->removed.count)
        db_set_meta(store, "has_garbage", INT(true));
    if (publication->must_purge)
        db_set_meta(store, "must_purge", INT(true));
    int64_t last_id = db_integer(store, "SELECT max(id) FROM analysis");
    if (last_id > db_meta(store, "settled_id"))
        db_set_meta(store, "settled_id", INT(last_id));
    remember(store, publication);
    db_set_meta(store, "heads", TEXT(publication->heads));
    db_set_meta(store, "warnings", TEXT(publication->warnings));
    db_set_meta(store, "readers", TEXT(publication->readers));
    if (publication->is_whole)
        db_set_meta(store, "has_member_terms", INT(true));
    write_report(store, &publication->report);
    log_guard_commit(store);
    db_script(store, "PRAGMA synchronous = NORMAL");
    return db_check(store, error);
}
