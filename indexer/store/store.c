#include "store/store.h"

#include "facts/facts.h"
#include "store/database.h"

#include <sys/stat.h>

struct store *store_open(const char *path, GError **error)
{
    return db_open(path, SQLITE_OPEN_READONLY, error);
}

bool store_is_replaced(const struct store *store)
{
    struct stat status;
    return stat(store->path, &status) != 0 || status.st_dev != store->device ||
           status.st_ino != store->inode;
}

bool store_begin(struct store *store, bool may_be_unfinished, GError **error)
{
    store_end(store);
    db_run(store, "BEGIN");
    if (!db_check_identity(store, error))
        return false;
    /* Records are read once, and a page that is used again is cheaper than a fresh one. */
    db_script(store, "PRAGMA cache_size = 16");
    store->generation = db_meta(store, "generation");
    if (!db_check(store, error))
        return false;
    return store->generation > 0 || may_be_unfinished ||
           fail(error, ERROR_NO_INDEX,
                "the index %s is not ready: its first run has not finished; run 'sextant index'",
                store->path);
}

bool store_confirm(struct store *store, GError **error)
{
    return db_check(store, error);
}

void store_end(struct store *store)
{
    db_commit(store);
    g_clear_error(&store->error);
    g_clear_error(&store->damage);
    store->is_paused = false;
    g_clear_pointer(&store->paths, g_string_chunk_free);
}

void store_pause(struct store *store)
{
    db_commit(store);
    store->is_paused = true;
}

void store_resume(struct store *store)
{
    if (!store->is_paused)
        return;
    store->is_paused = false;
    db_run(store, "BEGIN");
    if (db_meta(store, "oldest_generation") > store->generation && !store->error) {
        store_pause(store);
        g_set_error(&store->error, SEXTANT_ERROR, ERROR_FAILED,
                    "the index was updated twice while this answer was being read; ask again");
    }
}

int64_t store_generation(const struct store *store)
{
    return store->generation;
}

char *store_root(struct store *store, GError **error)
{
    g_autofree char *root = db_meta_string(store, "root");
    if (!db_check(store, error))
        return NULL;
    if (!root)
        return g_strdup("");
    /* SQLite has resolved the links in this name. */
    g_autofree char *folder = g_path_get_dirname(sqlite3_db_filename(store->db, "main"));
    return g_canonicalize_filename(root, folder);
}

static GStringChunk *paths_of(struct store *store)
{
    return store->paths ? store->paths : (store->paths = g_string_chunk_new(1 << 14));
}

const char *store_keep_path(struct store *store, const char *path)
{
    return g_string_chunk_insert_const(paths_of(store), path);
}

struct indexed_file store_file_in_row(struct store *store, sqlite3_stmt *row, unsigned flags)
{
    const char *path = (const char *)sqlite3_column_text(row, 0);
    path = path ? path : "";
    /* Words lead to the same files again and again; a listing names each once. */
    return (struct indexed_file){.path = flags ? store_keep_path(store, path)
                                               : g_string_chunk_insert(paths_of(store), path),
                                 .content = sqlite3_column_int64(row, 1),
                                 .size = sqlite3_column_int64(row, 2),
                                 .mtime = sqlite3_column_int64(row, 3),
                                 .language = language_named(db_column(row, 4)),
                                 .ctime = sqlite3_column_int64(row, 5),
                                 .inode = sqlite3_column_int64(row, 6),
                                 .flags = flags};
}

static void append_files(struct store *store, sqlite3_stmt *rows, unsigned flags,
                         file_vector *files)
{
    while (db_next(store, rows))
        *vector_push(files) = store_file_in_row(store, rows, flags);
}

file_vector *store_files_between(struct store *store, struct slice from, struct slice to,
                                 int64_t limit, GError **error)
{
    store_resume(store);
    g_autoptr(file_vector) files = file_vector_new();
    append_files(store,
                 db_query(store,
                          "SELECT" FILE_COLUMNS "FROM file WHERE" IN_GENERATION
                          "AND path >= ?2 AND path < ?3 AND +content > 0 ORDER BY path LIMIT ?4",
                          INT(store->generation), BLOB(from), BLOB(to), INT(limit)),
                 0, files);
    return db_check(store, error) ? g_steal_pointer(&files) : NULL;
}

bool store_files_with(struct store *store, int64_t content, unsigned flags, file_vector *files,
                      GError **error)
{
    store_resume(store);

    append_files(store,
                 db_query(store,
                          "SELECT" FILE_COLUMNS "FROM file WHERE" IN_GENERATION "AND content = ?2",
                          INT(store->generation), INT(content)),
                 flags, files);

    return db_check(store, error);
}

/* Straight into `out`: a SELECT would first copy the whole value. */
static void read_blob(struct store *store, const char *table, int64_t row, byte_vector *out)
{
    sqlite3_blob *blob = NULL;
    out->count = 0;
    if (!store->error)
        db_result(store, sqlite3_blob_open(store->db, "main", table, "data", row, 0, &blob));
    if (blob) {
        vector_resize(out, (size_t)sqlite3_blob_bytes(blob));
        db_result(store, sqlite3_blob_read(blob, out->items, (int)out->count, 0));
    }
    sqlite3_blob_close(blob);
}

bool store_read_content(struct store *store, int64_t content, byte_vector *text,
                        byte_vector *analysis, GError **error)
{
    store_resume(store);
    int64_t text_row = db_integer(store, "SELECT text FROM content WHERE id = ?", INT(content));
    read_blob(store, "text", text_row, text);
    if (analysis)
        read_blob(store, "analysis", content, analysis);
    return db_check(store, error);
}

int64_t store_file_count(struct store *store)
{
    store_resume(store);
    return db_meta(store, "files");
}

bool store_has_member_terms(struct store *store)
{
    store_resume(store);
    return db_meta(store, "has_member_terms");
}

/* Every run turns the log on, and only a snapshot is written without one. */
bool store_is_snapshot(struct store *store)
{
    store_resume(store);
    sqlite3_stmt *row = db_query(store, "PRAGMA journal_mode");
    bool has_log = db_next(store, row) && slice_equal(db_column(row, 0), slice_of("wal"));
    sqlite3_reset(row);
    return !has_log;
}

bool store_status(struct store *store, struct index_status *status, GError **error)
{
    store_resume(store);
    *status = (struct index_status){
        .format = store->format,
        .generation = db_meta(store, "generation"),
        .last_run = {.finished = db_meta(store, "finished"),
                     .duration_ms = db_meta(store, "duration_ms"),
                     .added = db_meta(store, "added"),
                     .changed = db_meta(store, "changed"),
                     .removed = db_meta(store, "removed"),
                     .unchanged = db_meta(store, "unchanged"),
                     .analysed = db_meta(store, "analysed")},
        .files = db_meta(store, "files"),
        .lines = db_meta(store, "lines"),
        .source_bytes = db_meta(store, "source_bytes"),
        .definitions = db_meta(store, "definitions"),
        .occurrences = db_meta(store, "occurrences"),
        .skipped = db_meta(store, "skipped"),
        .contents = db_meta(store, "contents"),
        .segments = db_integer(store, "SELECT count(*) FROM segment"),
        .index_bytes =
            db_integer(store, "PRAGMA page_count") * db_integer(store, "PRAGMA page_size"),
    };
    return db_check(store, error);
}

file_problem_vector *store_problems(struct store *store, GError **error)
{
    store_resume(store);
    g_autoptr(file_problem_vector) problems = file_problem_vector_new();
    sqlite3_stmt *rows =
        db_query(store,
                 "SELECT path, coalesce(file.problem, content.problem) AS reason, content = 0"
                 " FROM file LEFT JOIN content ON content.id = content WHERE" IN_GENERATION
                 "AND reason NOT NULL ORDER BY path",
                 INT(store->generation));
    while (db_next(store, rows)) {
        struct slice path = db_column(rows, 0);
        struct file_problem problem = {.path = slice_dup(path),
                                       .reason = db_column_dup(rows, 1),
                                       .skipped = sqlite3_column_int(rows, 2)};
        *vector_push(problems) = problem;
    }
    return db_check(store, error) ? g_steal_pointer(&problems) : NULL;
}

static char *meta_text(struct store *store, const char *key, GError **error)
{
    store_resume(store);
    g_autofree char *text = db_meta_string(store, key);
    if (!db_check(store, error))
        return NULL;
    return text ? g_steal_pointer(&text) : g_strdup("");
}

char *store_heads(struct store *store, GError **error)
{
    return meta_text(store, "heads", error);
}

char *store_warnings(struct store *store, GError **error)
{
    return meta_text(store, "warnings", error);
}

char *store_readers(struct store *store, GError **error)
{
    return meta_text(store, "readers", error);
}

const char *store_path(const struct store *store)
{
    return store->path;
}

struct store_version store_version(struct store *store)
{
    store_resume(store);
    return (struct store_version){.device = store->device,
                                  .inode = store->inode,
                                  .generation = store->generation,
                                  .finished = db_meta(store, "finished"),
                                  .duration_ms = db_meta(store, "duration_ms")};
}

bool store_adopt_version(struct store *store, const struct store_version *version)
{
    store_pause(store);
    store->generation = version->generation;
    return store->device == version->device && store->inode == version->inode;
}
