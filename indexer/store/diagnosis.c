#include "store/diagnosis.h"

#include "store/database.h"
#include "util/network_fs.h"
#include "util/side_files.h"

#include <errno.h>
#include <unistd.h>

int diagnose_system_error(sqlite3 *db)
{
    int cause = sqlite3_system_errno(db);
    /* After a failed commit, only the file that was written knows why. */
    sqlite3_file *log = NULL;
    if (!cause &&
        sqlite3_file_control(db, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log) == SQLITE_OK &&
        log->pMethods && log->pMethods->xFileControl)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &cause);
    if (!cause)
        sqlite3_file_control(db, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

/* Only a file with our marks is called damaged, since --force then replaces it. They are read
 * through SQLite's own descriptor: closing another would release its locks. */
static void diagnose_unreadable(struct store *store, const char *damage)
{
    uint8_t header[SCHEMA_HEADER_SIZE] = {0};
    sqlite3_file *file = NULL;
    if (sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK &&
        file->pMethods)
        file->pMethods->xRead(file, header, sizeof header, 0);
    if (schema_accepts_header(store->schema, store->path, header, &store->error))
        db_damaged(store, damage);
    else if (memcmp(header, "SQLite", strlen("SQLite")) == 0)
        g_prefix_error(&store->error, "%s, so either the file is damaged or ", damage);
}

/* Why a reader cannot use the files beside a database in WAL mode, or NULL. */
static char *explain_side_files(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    for (const char *const *suffix = wal_suffixes; *suffix; suffix++) {
        g_autofree char *name = g_strconcat(path, *suffix, NULL);
        int cause = access(name, R_OK) == 0 ? 0 : errno;
        if (cause && (cause != ENOENT || access(folder, W_OK) != 0))
            return g_strdup_printf(
                "a reader who may not write to its folder needs its -wal and -shm files, and %s "
                "%s; run 'sextant index' as its owner, or use a copy made by 'sextant snapshot'",
                name, cause == ENOENT ? "is missing" : "may not be read");
    }
    return NULL;
}

/* The caller frees the result. */
static char *explain(struct store *store, int code, const char *message)
{
    int primary = code & 0xff;
    int cause = store->db ? diagnose_system_error(store->db) : 0;
    if (cause && (primary == SQLITE_IOERR || primary == SQLITE_CANTOPEN))
        message = g_strerror(cause);
    if (code == SQLITE_READONLY_ROLLBACK)
        return g_strdup("a change to it was interrupted, and only a user who may write to it can "
                        "undo that, by running 'sextant check'");
    if (store->schema != &index_schema)
        return g_strdup(message);

    /* SQLite has resolved the links in this name. It has none if the file itself did not open. */
    const char *path = store->db ? sqlite3_db_filename(store->db, "main") : NULL;
    bool may_lack_side_files = primary == SQLITE_CANTOPEN || code == SQLITE_READONLY_DIRECTORY ||
                               code == SQLITE_READONLY_CANTINIT;
    char *explanation = path && *path && may_lack_side_files ? explain_side_files(path) : NULL;
    if (explanation)
        return explanation;
    const char *network = network_fs_name(store->path);
    if (network)
        return g_strdup_printf("%s; it is on a network file system (%s). " NETWORK_FS_ADVICE,
                               message, network);
    if (code == SQLITE_IOERR_SHMMAP || code == SQLITE_IOERR_SHMLOCK || code == SQLITE_IOERR_LOCK ||
        primary == SQLITE_PROTOCOL || cause == ENOLCK)
        return g_strdup_printf("%s; is it on a network file system? " NETWORK_FS_ADVICE, message);
    return g_strdup(message);
}

void diagnose_failure(struct store *store, int code)
{
    const char *message = store->db ? sqlite3_errmsg(store->db) : sqlite3_errstr(code);
    int primary = code & 0xff;
    if (code == SQLITE_IOERR_DATA) {
        diagnose_unreadable(store, "a page fails its checksum");
    } else if (primary == SQLITE_NOTADB) {
        diagnose_unreadable(store, "its header is not SQLite's");
    } else if (primary == SQLITE_CORRUPT || primary == SQLITE_CONSTRAINT ||
               primary == SQLITE_ERROR) { /* our SQL is sound, so the schema is not */
        db_damaged(store, message);
    } else {
        g_autofree char *explanation = explain(store, code, message);
        g_set_error(&store->error, SEXTANT_ERROR, ERROR_FAILED, "cannot use the %s %s: %s",
                    store->schema->noun, store->path, explanation);
    }
}
