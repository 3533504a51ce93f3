#include "store/database.h"

#include "store/diagnosis.h"
#include "store/log_guard.h"
#include "store/vfs/checksum_vfs.h"
#include "store/vfs/descriptor_vfs.h"

#include <errno.h>
#include <sys/stat.h>

enum { BUSY_TIMEOUT_MS = 10000 };

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

struct store *db_open(const char *path, int flags, GError **error)
{
    return db_open_as(&index_schema, path, flags, error);
}

static struct store *store_new(const struct schema *schema, const char *path)
{
    struct store *store = g_new0(struct store, 1);
    store->schema = schema;
    store->path = g_canonicalize_filename(path, NULL);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    return store;
}

static void connect_to(struct store *store, const char *name, int flags)
{
    if (!store->error)
        db_result(store, sqlite3_open_v2(name, &store->db, flags | SQLITE_OPEN_NOMUTEX,
                                         checksum_vfs()->zName));
    if (store->error)
        return;
    /* Most readers run a few statements, and would pay more to touch this memory than it saves. */
    if (flags & SQLITE_OPEN_READONLY)
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_LOOKASIDE, NULL, 0, 0);
    sqlite3_extended_result_codes(store->db, true);
    sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    /* Readers who may not write need the log and its index to stay. */
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
}

static struct store *checked_store(struct store *store, GError **error)
{
    if (db_check(store, error))
        return store;
    store_close(store);
    return NULL;
}

struct store *db_open_as(const struct schema *schema, const char *path, int flags, GError **error)
{
    return db_open_named(schema, path, path, flags, error);
}

struct store *db_open_named(const struct schema *schema, const char *path, const char *name,
                            int flags, GError **error)
{
    struct store *store = store_new(schema, name);
    /* Before opening: should the file be replaced in between, it is merely opened again. */
    struct stat status;
    if (stat(path, &status) == 0) {
        store->device = status.st_dev;
        store->inode = status.st_ino;
        if (!S_ISREG(status.st_mode))
            g_set_error(&store->error, SEXTANT_ERROR, ERROR_FOREIGN,
                        "%s is not a sextant %s: it is not a file", name, schema->noun);
    } else if (!(flags & SQLITE_OPEN_CREATE)) {
        bool is_missing = errno == ENOENT || errno == ENOTDIR;
        g_set_error(&store->error, SEXTANT_ERROR, is_missing ? ERROR_NO_INDEX : ERROR_FAILED,
                    "cannot open the %s %s: %s%s", schema->noun, name, g_strerror(errno),
                    is_missing ? "; run 'sextant index' to make it" : "");
    }
    /* So that SQLite takes no name for a URI or for ":memory:". */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    connect_to(store, absolute, flags);
    return checked_store(store, error);
}

struct store *db_open_replacement(const struct schema *schema, struct store *original,
                                  const struct replacement *replacement, GError **error)
{
    g_autofree char *name = descriptor_vfs_name(replacement->file);
    if (original) {
        checksum_vfs_reserve(original->db);
        /* SQLite reads it all in one transaction of its own, so updates can go on meanwhile. */
        db_run(original, "VACUUM INTO ?", TEXT(name));
        if (!db_check(original, error)) {
            g_prefix_error(error, "cannot write %s: ", replacement->path);
            return NULL;
        }
    }
    struct store *store = store_new(schema, replacement->path);
    connect_to(store, name, SQLITE_OPEN_READWRITE);
    db_script(store, "PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY;" WRITE_FREED_PAGES);
    if (!original && !store->error) {
        checksum_vfs_reserve(store->db);
        db_script(store, schema->create_sql);
    }
    if (db_integer(store, "PRAGMA user_version") < SCHEMA_FORMAT)
        db_script(store, schema->upgrade_sql);
    return checked_store(store, error);
}

void db_close_blobs(struct store *store)
{
    g_clear_pointer(&store->text_blob, sqlite3_blob_close);
    g_clear_pointer(&store->analysis_blob, sqlite3_blob_close);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    db_forget_revision(store);
    db_close_blobs(store);
    g_hash_table_unref(store->statements);
    sqlite3_close(store->db);
    g_clear_error(&store->error);
    g_clear_error(&store->damage);
    g_clear_pointer(&store->paths, g_string_chunk_free);
    g_free(store->path);
    g_free(store);
}

bool db_check_identity(struct store *store, GError **error)
{
    int64_t published = store->schema != &imports_schema ? log_guard_read(store) : 0;
    int64_t application = db_integer(store, "PRAGMA application_id");
    store->format = (int)db_integer(store, "PRAGMA user_version");
    if (!db_check(store, error) ||
        !schema_accepts(store->schema, store->path, application, store->format, error))
        return false;
    if (store->format > 1 && !checksum_vfs_is_active(store->db))
        db_damaged(store, "its pages have no checksums");
    log_guard_check(store, published);
    return db_check(store, error);
}

void db_damaged(struct store *store, const char *what)
{
    if (!store->error)
        g_set_error(&store->error, SEXTANT_ERROR, ERROR_CORRUPT, "the %s %s is damaged (%s); %s",
                    store->schema->noun, store->path, what, store->schema->when_damaged);
}

void db_result(struct store *store, int code)
{
    if (code != SQLITE_OK && !store->error)
        diagnose_failure(store, code);
}

static void reset_statements(struct store *store)
{
    db_close_blobs(store);
    for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(store->db, each));)
        sqlite3_reset(each);
}

bool db_check(struct store *store, GError **error)
{
    if (!store->error && store->damage)
        store->error = g_error_copy(store->damage);
    if (!store->error)
        return true;
    if (!store->damage && store->error->code == ERROR_CORRUPT)
        store->damage = g_error_copy(store->error);
    if (store->db && sqlite3_txn_state(store->db, NULL) == SQLITE_TXN_WRITE)
        db_commit(store);
    g_propagate_error(error, g_steal_pointer(&store->error));
    return false;
}

static int bind_value(sqlite3_stmt *statement, int index, struct db_value value)
{
    const char *bytes = value.bytes.data ? value.bytes.data : "";
    switch (value.type) {
    case DB_INTEGER:
        return sqlite3_bind_int64(statement, index, value.integer);
    case DB_BLOB:
        return sqlite3_bind_blob64(statement, index, bytes, value.bytes.length, SQLITE_STATIC);
    case DB_TEXT:
        return sqlite3_bind_text64(statement, index, bytes, value.bytes.length, SQLITE_STATIC,
                                   SQLITE_UTF8);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

sqlite3_stmt *db_bind(struct store *store, const char *sql, const struct db_value *values,
                      size_t count)
{
    if (store->error)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (statement) {
        sqlite3_reset(statement);
    } else {
        db_result(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL));
        if (statement)
            g_hash_table_insert(store->statements, (void *)sql, statement);
    }
    for (size_t i = 0; i < count && !store->error; i++)
        db_result(store, bind_value(statement, (int)i + 1, values[i]));
    return store->error ? NULL : statement;
}

bool db_next(struct store *store, sqlite3_stmt *statement)
{
    if (!statement || store->error)
        return false;
    int code = sqlite3_step(statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        db_result(store, code);
    return code == SQLITE_ROW;
}

void db_finish(struct store *store, sqlite3_stmt *statement)
{
    while (db_next(store, statement))
        continue;
}

int64_t db_first_integer(struct store *store, sqlite3_stmt *statement)
{
    int64_t value = db_next(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return value;
}

void db_script(struct store *store, const char *sql)
{
    if (!store->error)
        db_result(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

struct slice db_column(sqlite3_stmt *statement, int column)
{
    const char *data = sqlite3_column_blob(statement, column);
    return (struct slice){data ? data : "", (size_t)sqlite3_column_bytes(statement, column)};
}

char *db_column_dup(sqlite3_stmt *statement, int column)
{
    if (sqlite3_column_type(statement, column) == SQLITE_NULL)
        return NULL;
    struct slice value = db_column(statement, column);
    return slice_dup(value);
}

sqlite3_stmt *db_select_meta(struct store *store, const char *key)
{
    return db_query(store, "SELECT value FROM meta WHERE key = ?", TEXT(key));
}

int64_t db_meta(struct store *store, const char *key)
{
    return db_first_integer(store, db_select_meta(store, key));
}

char *db_meta_string(struct store *store, const char *key)
{
    sqlite3_stmt *row = db_select_meta(store, key);
    char *value = db_next(store, row) ? db_column_dup(row, 0) : NULL;
    sqlite3_reset(row);
    return value;
}

void db_set_meta(struct store *store, const char *key, struct db_value value)
{
    db_run(store, "INSERT OR REPLACE INTO meta VALUES (?, ?)", TEXT(key), value);
}

void db_write(struct store *store)
{
    if (sqlite3_get_autocommit(store->db))
        db_script(store, "BEGIN IMMEDIATE");
}

void db_commit(struct store *store)
{
    reset_statements(store);
    store->uncommitted_bytes = 0;
    if (!sqlite3_get_autocommit(store->db))
        db_script(store, "COMMIT");
    /* A full disk may have rolled back already, or may have left the transaction open. */
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
}
