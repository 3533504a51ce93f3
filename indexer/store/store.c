#include "store/store.h"

#include "facts/facts.h"
#include "store/database.h"
#include "store/revisions.h"
#include "util/path.h"
#include "util/side_files.h"
#include "util/stamp.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool store_has_draft(const struct store *store)
{
    g_autofree char *path = g_strconcat(sqlite3_db_filename(store->db, "main"), DRAFT_SUFFIX, NULL);
    return access(path, F_OK) == 0;
}

bool store_begin(struct store *store, bool may_be_unfinished, GError **error)
{
    store_end(store);
    db_run(store, "BEGIN");
    if (!db_check_identity(store, error))
        return false;
    /* Memory that is used again is cheaper than fresh memory, and a short request reads few pages
     * twice. */
    if (store->cache == CACHE_UNSET) {
        db_script(store, "PRAGMA cache_size = 16");
        store->cache = CACHE_SMALL;
    }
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
    db_forget_revision(store);
    g_clear_pointer(&store->paths, g_string_chunk_free);
}

void store_pause(struct store *store)
{
    db_commit(store);
    store->is_paused = true;
}

/* A longer request gets room for the upper pages of the b-trees. Records are read once. */
static void grow_cache(struct store *store)
{
    enum { SHORT_REQUEST_PAGES = 128 };
    int pages = 0;
    sqlite3_db_status(store->db, SQLITE_DBSTATUS_CACHE_MISS, &pages, &(int){0}, false);
    if (pages <= SHORT_REQUEST_PAGES)
        return;
    db_script(store, "PRAGMA cache_size = 64");
    store->cache = CACHE_GROWN;
}

void store_resume(struct store *store)
{
    if (store->cache == CACHE_SMALL)
        grow_cache(store);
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

/* In place of FILE_COLUMNS, with the date as ?1, and then the row's id. */
#define VERSION_COLUMNS " path, content, size, ?1, language, 0, 0, id "

/* Moves to the next row that the picked revision has. The last column of a revision's is its id. */
static bool next_picked(struct store *store, sqlite3_stmt *rows)
{
    while (db_next(store, rows))
        if (!store->picked.id ||
            bitmap_has(&store->picked.files,
                       sqlite3_column_int64(rows, sqlite3_column_count(rows) - 1)))
            return true;
    return false;
}

/* The ?1 of a query for files. */
static struct db_value date_or_generation(const struct store *store)
{
    int64_t date = CLAMP(store->picked.date, 0, INT64_MAX / NANOSECONDS);
    return INT(store->picked.id ? date * NANOSECONDS : store->generation);
}

/* All of them, if `limit` is negative. */
static void append_files(struct store *store, sqlite3_stmt *rows, unsigned flags, int64_t limit,
                         file_vector *files)
{
    for (; limit != 0 && next_picked(store, rows); limit--)
        *vector_push(files) = store_file_in_row(store, rows, flags);
    sqlite3_reset(rows);
}

file_vector *store_files_between(struct store *store, struct slice from, struct slice to,
                                 int64_t limit, GError **error)
{
    store_resume(store);
    g_autoptr(file_vector) files = file_vector_new();
#define BETWEEN "path >= ?2 AND path < ?3 AND +content > 0 ORDER BY path"
    const char *sql = store->picked.id ? "SELECT" VERSION_COLUMNS "FROM version WHERE " BETWEEN
                                       : "SELECT" FILE_COLUMNS "FROM file WHERE" IN_GENERATION
                                         "AND " BETWEEN;
#undef BETWEEN
    append_files(store, db_query(store, sql, date_or_generation(store), BLOB(from), BLOB(to)), 0,
                 limit, files);
    return db_check(store, error) ? g_steal_pointer(&files) : NULL;
}

bool store_files_with(struct store *store, int64_t content, unsigned flags, file_vector *files,
                      GError **error)
{
    store_resume(store);
    const char *sql = store->picked.id ? "SELECT" VERSION_COLUMNS "FROM version WHERE content = ?2"
                                       : "SELECT" FILE_COLUMNS "FROM file WHERE" IN_GENERATION
                                         "AND content = ?2";
    append_files(store, db_query(store, sql, date_or_generation(store), INT(content)), flags, -1,
                 files);
    return db_check(store, error);
}

/* Points `blob` at a row, and gives SQLite's code. Opening one compiles a statement. */
static int seek_blob(struct store *store, const char *table, int64_t row, sqlite3_blob **blob)
{
    if (*blob && sqlite3_blob_reopen(*blob, row) == SQLITE_OK)
        return SQLITE_OK;
    g_clear_pointer(blob, sqlite3_blob_close);
    return sqlite3_blob_open(store->db, "main", table, "data", row, 0, blob);
}

/* Straight into `out`: a SELECT would first copy the whole value. */
static void read_blob(struct store *store, sqlite3_blob *blob, byte_vector *out)
{
    vector_resize(out, store->error ? 0 : (size_t)sqlite3_blob_bytes(blob));
    if (!store->error)
        db_result(store, sqlite3_blob_read(blob, out->items, (int)out->count, 0));
}

bool store_read_content(struct store *store, int64_t content, byte_vector *text,
                        byte_vector *analysis, GError **error)
{
    store_resume(store);
    /* A text has the id of the first content that had it, which is nearly always the only one. */
    if (!store->error && seek_blob(store, "text", content, &store->text_blob) != SQLITE_OK) {
        int64_t row = db_integer(store, "SELECT text FROM content WHERE id = ?", INT(content));
        db_result(store, seek_blob(store, "text", row, &store->text_blob));
    }
    read_blob(store, store->text_blob, text);
    if (analysis && !store->error)
        db_result(store, seek_blob(store, "analysis", content, &store->analysis_blob));
    if (analysis)
        read_blob(store, store->analysis_blob, analysis);
    /* An open one would hold a transaction of its own, or stand in a writer's way. */
    if (sqlite3_get_autocommit(store->db) || !sqlite3_db_readonly(store->db, "main"))
        db_close_blobs(store);
    return db_check(store, error);
}

int64_t store_file_count(struct store *store)
{
    store_resume(store);
    return store->picked.id ? store->picked.file_count : db_meta(store, "files");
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
        .revisions =
            db_has_revisions(store)
                ? db_integer(store, "SELECT count(*) FROM revision WHERE last = " OPEN_ENDED)
                : 0,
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
        store->picked.id
            ? db_query(store, "SELECT path, coalesce(version.problem, content.problem) AS reason,"
                              " content = 0, version.id FROM version LEFT JOIN content"
                              " ON content.id = content WHERE reason NOT NULL ORDER BY path")
            : db_query(store,
                       "SELECT path, coalesce(file.problem, content.problem) AS reason, content = 0"
                       " FROM file LEFT JOIN content ON content.id = content WHERE" IN_GENERATION
                       "AND reason NOT NULL ORDER BY path",
                       INT(store->generation));
    while (next_picked(store, rows)) {
        struct slice path = db_column(rows, 0);
        struct file_problem problem = {.path = slice_dup(path),
                                       .reason = db_column_dup(rows, 1),
                                       .skipped = sqlite3_column_int(rows, 2)};
        *vector_push(problems) = problem;
    }
    return db_check(store, error) ? g_steal_pointer(&problems) : NULL;
}

file_problem_vector *store_skipped(struct store *store, struct slice from, struct slice to,
                                   GError **error)
{
    store_resume(store);
    g_autoptr(file_problem_vector) skipped = file_problem_vector_new();
    /* By content: at the root, the range of paths is every file. */
#define SKIPPED "content = 0 AND +path >= ?2 AND +path < ?3 AND problem NOT NULL ORDER BY +path"
    const char *sql = store->picked.id ? "SELECT path, problem, id FROM version WHERE " SKIPPED
                                       : "SELECT path, problem FROM file WHERE" IN_GENERATION
                                         "AND " SKIPPED;
#undef SKIPPED
    sqlite3_stmt *rows = db_query(store, sql, INT(store->generation), BLOB(from), BLOB(to));
    while (next_picked(store, rows))
        *vector_push(skipped) =
            (struct file_problem){slice_dup(db_column(rows, 0)), db_column_dup(rows, 1), true};
    return db_check(store, error) ? g_steal_pointer(&skipped) : NULL;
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
    return store->picked.id ? g_strdup(store->picked.heads) : meta_text(store, "heads", error);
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

char *store_real_path(const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return g_strdup(real);
    g_autofree char *folder = g_path_get_dirname(path);
    bool is_absent = access(path, F_OK) != 0 && errno == ENOENT;
    g_autofree char *target = is_absent ? g_file_read_link(path, NULL) : NULL;
    if (!target)
        return realpath(folder, real) ? g_build_filename(real, path_name(path), NULL)
                                      : g_strdup(path);
    g_autofree char *next = g_build_filename(*target == '/' ? "" : folder, target, NULL);
    return store_real_path(next);
}

struct store_version store_version(struct store *store)
{
    store_resume(store);
    return (struct store_version){.device = store->device,
                                  .inode = store->inode,
                                  .generation = store->generation,
                                  .revision = store->picked.id,
                                  .finished = db_meta(store, "finished"),
                                  .duration_ms = db_meta(store, "duration_ms")};
}

bool store_adopt_version(struct store *store, const struct store_version *version, GError **error)
{
    store_pause(store);
    store->generation = version->generation;
    if (store->device != version->device || store->inode != version->inode)
        return fail(error, ERROR_FAILED,
                    "the index was replaced while this answer was being read; ask again");
    bool ok = store_pick_revision(store, version->revision, error);
    store_pause(store);
    return ok;
}
