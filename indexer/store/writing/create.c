/* Opening, creating and deleting the file of an index or a shard. */
#include "store/database.h"
#include "store/vfs/checksum_vfs.h"
#include "store/writing/upgrade.h"
#include "store/writing/writer.h"
#include "util/side_files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const struct schema *schema_of(enum store_kind kind)
{
    return kind == STORE_SHARD ? &shard_schema : &index_schema;
}

/* Reads the marks by hand: opening another program's database could already change it. */
static bool probe(const struct schema *schema, const char *path, bool *exists, GError **error)
{
    *exists = false;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT || fail(error, ERROR_FAILED, "cannot open the %s %s: %s",
                                       schema->noun, path, g_strerror(errno));
    struct stat status;
    uint8_t header[SCHEMA_HEADER_SIZE] = {0};
    bool is_file = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    ssize_t length = is_file ? read(file, header, sizeof header) : -1;
    close(file);
    if (length == 0)
        return true;
    *exists = true;
    return schema_accepts_header(schema, path, header, error);
}

static bool write_schema(const struct schema *schema, const char *path, const char *name,
                         GError **error)
{
    struct store *store =
        db_open_named(schema, path, name, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!store)
        return false;
    db_script(store, "PRAGMA journal_mode = MEMORY");
    checksum_vfs_start(store->db);
    db_script(store, schema->create_sql);
    db_script(store, schema->upgrade_sql);
    db_script(store, "PRAGMA journal_mode = WAL");
    bool ok = db_check(store, error);
    store_close(store);
    return ok;
}

/* As a replacement, so that the file is never there without its marks. */
static bool create(const struct schema *schema, const char *path, GError **error)
{
    struct replacement *replacement =
        replacement_new(path, ALL_READERS, REPLACE_DATABASE_IN_TURN, error);
    if (!replacement)
        return false;
    bool ok = write_schema(schema, replacement->temporary_path, path, error);
    side_files_remove_logs(replacement->temporary_path);
    ok = ok && replacement_commit(replacement, error);
    replacement_free(replacement);
    return ok;
}

static struct store *open_existing(const struct schema *schema, const char *path, const char *name,
                                   GError **error)
{
    struct store *store = db_open_named(schema, path, name, SQLITE_OPEN_READWRITE, error);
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

struct store *writer_open_as_it_is(const char *path, const char *name, GError **error)
{
    return open_existing(&index_schema, path, name, error);
}

struct store *writer_open_existing(const char *path, enum store_kind kind, GError **error)
{
    const struct schema *schema = schema_of(kind);
    struct store *store = open_existing(schema, path, path, error);
    if (!store || store->format == SCHEMA_FORMAT)
        return store;
    bool ok = store_upgrade(store, error);
    store_close(store);
    return ok ? open_existing(schema, path, path, error) : NULL;
}

struct store *writer_open(const char *path, enum store_kind kind, GError **error)
{
    const struct schema *schema = schema_of(kind);
    bool exists;
    if (!probe(schema, path, &exists, error) || (!exists && !create(schema, path, error)))
        return NULL;
    return writer_open_existing(path, kind, error);
}

static struct store *open_new(const char *path, const char *name, GError **error)
{
    return write_schema(&index_schema, path, name, error)
               ? open_existing(&index_schema, path, name, error)
               : NULL;
}

struct store *writer_open_journaled(const char *path, const char *name, GError **error)
{
    struct store *store = open_new(path, name, error);
    if (store)
        db_script(store,
                  "PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL;" WRITE_FREED_PAGES);
    return store;
}

struct store *writer_open_unlogged(const struct replacement *replacement, GError **error)
{
    side_files_remove_logs(replacement->temporary_path); /* of one that was killed */
    struct store *store = open_new(replacement->temporary_path, replacement->path, error);
    if (store)
        db_script(store, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF;" WRITE_FREED_PAGES);
    return store;
}

bool writer_close_unlogged(struct store *store, struct replacement *replacement, bool is_wanted,
                           GError **error)
{
    if (is_wanted)
        db_script(store, "PRAGMA journal_mode = WAL");
    bool ok = is_wanted && db_check(store, error);
    store_close(store);
    side_files_remove_logs(replacement->temporary_path);
    return ok && replacement_commit(replacement, error);
}

bool writer_may_replace(const char *path, enum store_kind kind, GError **error)
{
    bool exists;
    return probe(schema_of(kind), path, &exists, error);
}

bool store_is_at(const char *path, enum store_kind kind)
{
    bool exists;
    return probe(schema_of(kind), path, &exists, NULL) && exists;
}

bool writer_delete(const char *path, enum store_kind kind, GError **error)
{
    return writer_may_replace(path, kind, error) &&
           (((unlink(path) == 0 || errno == ENOENT) && side_files_remove_logs(path)) ||
            fail(error, ERROR_FAILED, "cannot remove %s: %s", path, g_strerror(errno)));
}
