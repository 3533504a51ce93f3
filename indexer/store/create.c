/* Opening, creating and deleting the file of an index. */
#include "store/database.h"
#include "store/upgrade.h"
#include "store/vfs/checksum_vfs.h"
#include "store/writer.h"
#include "util/side_files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Reads the marks by hand: opening another program's database could already change it. */
static bool probe(const char *path, bool *exists, GError **error)
{
    *exists = false;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ||
               fail(error, ERROR_FAILED, "cannot open the index %s: %s", path, g_strerror(errno));
    struct stat status;
    uint8_t header[SCHEMA_HEADER_SIZE] = {0};
    bool is_file = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    ssize_t length = is_file ? read(file, header, sizeof header) : -1;
    close(file);
    if (length == 0)
        return true;
    *exists = true;
    return schema_accepts_header(&index_schema, path, header, error);
}

static bool write_schema(const char *path, GError **error)
{
    struct store *store = db_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!store)
        return false;
    db_script(store, "PRAGMA journal_mode = MEMORY");
    checksum_vfs_start(store->db);
    db_script(store, index_schema.create_sql);
    db_script(store, index_schema.upgrade_sql);
    db_script(store, "PRAGMA journal_mode = WAL");
    bool ok = db_check(store, error);
    store_close(store);
    return ok;
}

/* As a replacement, so that the file is never there without its marks. */
static bool create(const char *path, GError **error)
{
    struct replacement *replacement =
        replacement_new(path, ALL_READERS, REPLACE_DATABASE_IN_TURN, error);
    if (!replacement)
        return false;
    bool ok = write_schema(replacement->temporary_path, error);
    side_files_remove_logs(replacement->temporary_path);
    ok = ok && replacement_commit(replacement, error);
    replacement_free(replacement);
    return ok;
}

struct store *writer_open_as_it_is(const char *path, GError **error)
{
    struct store *store = db_open(path, SQLITE_OPEN_READWRITE, error);
    if (!store)
        return NULL;
    db_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                     "PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY;"
                     "PRAGMA cache_size = -8192; PRAGMA journal_size_limit = 67108864");
    store->generation = db_meta(store, "generation");
    if (db_check_identity(store, error))
        return store;
    store_close(store);
    return NULL;
}

struct store *writer_open(const char *path, GError **error)
{
    bool exists;
    if (!probe(path, &exists, error) || (!exists && !create(path, error)))
        return NULL;
    struct store *store = writer_open_as_it_is(path, error);
    if (!store || store->format == SCHEMA_FORMAT)
        return store;
    bool ok = store_upgrade(store, error);
    store_close(store);
    return ok ? writer_open_as_it_is(path, error) : NULL;
}

bool writer_may_replace(const char *path, GError **error)
{
    bool exists;
    return probe(path, &exists, error);
}

bool writer_delete(const char *path, GError **error)
{
    return writer_may_replace(path, error) &&
           (((unlink(path) == 0 || errno == ENOENT) && side_files_remove_logs(path)) ||
            fail(error, ERROR_FAILED, "cannot remove %s: %s", path, g_strerror(errno)));
}
