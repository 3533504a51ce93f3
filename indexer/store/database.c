#include "store/database.h"

#include "store/schema.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>

enum { BUSY_TIMEOUT_MS = 10000 };

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

struct store *db_open(const char *path, int flags, GError **error)
{
    static const struct db_kind index = {"index", "rebuild it with 'sextant index --force'"};
    return db_open_as(&index, path, flags, error);
}

/* By default SQLite touches memory for 20 pages at once, and counts all it uses under one lock. */
static void configure_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

struct store *db_open_as(const struct db_kind *kind, const char *path, int flags, GError **error)
{
    static pthread_once_t is_configured = PTHREAD_ONCE_INIT;
    pthread_once(&is_configured, configure_sqlite);

    struct store *store = g_new0(struct store, 1);
    store->kind = kind;
    /* Absolute, so that SQLite takes no name for a URI or for ":memory:". */
    store->path = g_canonicalize_filename(path, NULL);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);

    /* Before opening: should the file be replaced in between, it is merely opened again. */
    struct stat status;
    if (stat(path, &status) == 0) {
        store->device = status.st_dev;
        store->inode = status.st_ino;
        if (!S_ISREG(status.st_mode))
            g_set_error(&store->error, SEXTANT_ERROR, ERROR_FOREIGN,
                        "%s is not a sextant %s: it is not a file", path, kind->noun);
    } else if (!(flags & SQLITE_OPEN_CREATE)) {
        bool is_missing = errno == ENOENT || errno == ENOTDIR;
        g_set_error(&store->error, SEXTANT_ERROR, is_missing ? ERROR_NO_INDEX : ERROR_FAILED,
                    "cannot open the %s %s: %s%s", kind->noun, path, g_strerror(errno),
                    is_missing ? "; run 'sextant index' to make it" : "");
    }
    if (!store->error)
        db_result(store,
                  sqlite3_open_v2(store->path, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL));
    if (!db_check(store, error)) {
        store_close(store);
        return NULL;
    }
    sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    /* Readers who may not write need the log and its index to stay. */
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    return store;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    g_hash_table_unref(store->statements);
    sqlite3_close(store->db);
    g_clear_error(&store->error);
    g_strfreev(store->prefixes);
    g_free(store->path);
    g_free(store);
}

bool db_check_identity(struct store *store, GError **error)
{
    int64_t application = db_integer(store, "PRAGMA application_id");
    int64_t format = db_integer(store, "PRAGMA user_version");
    return db_check(store, error) && schema_accepts(store->path, application, format, error);
}

void db_damaged(struct store *store, const char *what)
{
    if (!store->error)
        g_set_error(&store->error, SEXTANT_ERROR, ERROR_CORRUPT, "the %s %s is damaged (%s); %s",
                    store->kind->noun, store->path, what, store->kind->when_damaged);
}

/* After a failed commit, only the log's file knows why. */
static int last_system_error(sqlite3 *db)
{
    int cause = sqlite3_system_errno(db);
    sqlite3_file *log = NULL;
    if (!cause &&
        sqlite3_file_control(db, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log) == SQLITE_OK &&
        log->pMethods && log->pMethods->xFileControl)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

void db_result(struct store *store, int code)
{
    if (code == SQLITE_OK || store->error)
        return;
    const char *message = store->db ? sqlite3_errmsg(store->db) : sqlite3_errstr(code);
    int system_error = store->db ? last_system_error(store->db) : 0;
    switch (code & 0xff) {
    case SQLITE_NOTADB:
        g_set_error(&store->error, SEXTANT_ERROR, ERROR_FOREIGN, "%s is not a sextant %s",
                    store->path, store->kind->noun);
        break;
    case SQLITE_CORRUPT:
    case SQLITE_ERROR: /* our SQL is sound, so the schema is not */
    case SQLITE_CONSTRAINT:
        db_damaged(store, message);
        break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        message = system_error ? g_strerror(system_error) : message;
        G_GNUC_FALLTHROUGH;
    default:
        g_set_error(&store->error, SEXTANT_ERROR, ERROR_FAILED, "cannot use the %s %s: %s",
                    store->kind->noun, store->path, message);
    }
}

static void reset_statements(struct store *store)
{
    for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(store->db, each));)
        sqlite3_reset(each);
}

bool db_check(struct store *store, GError **error)
{
    if (!store->error)
        return true;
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
    return g_strndup(value.data, value.length);
}

static sqlite3_stmt *select_meta(struct store *store, const char *key)
{
    return db_query(store, "SELECT value FROM meta WHERE key = ?", TEXT(key));
}

int64_t db_meta(struct store *store, const char *key)
{
    return db_first_integer(store, select_meta(store, key));
}

char *db_meta_string(struct store *store, const char *key)
{
    sqlite3_stmt *row = select_meta(store, key);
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
