#include "store/shards/shard.h"

#include "store/database.h"
#include "store/log_guard.h"
#include "store/vfs/checksum_vfs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* From https://sqlite.org/fileformat2.html. */
enum { HEADER_WRITE_VERSION = 18, WRITE_VERSION_WAL = 2 };

/* Read by hand: SQLite would make side files for it, and trust a copy that lacks its log. */
static bool has_log(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    uint8_t version = 0;
    bool has_version = pread(file, &version, 1, HEADER_WRITE_VERSION) == 1;
    close(file);
    return has_version && version == WRITE_VERSION_WAL;
}

/* SQLite would apply it even to a finished shard that was copied over a killed one. */
static bool check_no_log_beside(const char *path, GError **error)
{
    g_autofree char *real = store_real_path(path);
    g_autofree char *log = g_strconcat(real, "-wal", NULL);
    struct stat status;
    return stat(log, &status) != 0 || status.st_size == 0 ||
           fail(error, ERROR_INVALID,
                "the shard %s has the log of another run beside it; remove its -wal, -shm and "
                "-published files",
                path);
}

static bool check_finished(const char *path, GError **error)
{
    if (access(path, R_OK) != 0)
        return fail(error, ERROR_FAILED, "cannot read the shard %s: %s", path, g_strerror(errno));
    return writer_may_replace(path, STORE_SHARD, error) &&
           (!has_log(path) ||
            fail(error, ERROR_INVALID,
                 "the shard %s is not finished: its last run failed, was killed or is still going",
                 path));
}

struct store *shard_open(const char *path, GError **error)
{
    struct store *shard = check_finished(path, error) && check_no_log_beside(path, error)
                              ? db_open_as(&shard_schema, path, SQLITE_OPEN_READONLY, error)
                              : NULL;
    if (shard && !store_begin(shard, true, error))
        g_clear_pointer(&shard, store_close);
    return shard;
}

bool shard_verify(struct store *shard, GError **error)
{
    db_result(shard, checksum_vfs_verify(shard->db));
    return db_check(shard, error);
}

static struct shard_place read_place(struct store *shard)
{
    return (struct shard_place){(unsigned)db_meta(shard, "shard_number"),
                                (unsigned)db_meta(shard, "shard_count")};
}

bool shard_check_place(const char *path, struct shard_place place, GError **error)
{
    struct store *shard = db_open_as(&shard_schema, path, SQLITE_OPEN_READONLY, NULL);
    struct shard_place old = shard ? read_place(shard) : (struct shard_place){0};
    store_close(shard);
    return !old.count || (old.number == place.number && old.count == place.count) ||
           fail(error, ERROR_INVALID,
                "%s is shard %u/%u, not %u/%u; remove it, or give each shard a file of its own",
                path, old.number, old.count, place.number, place.count);
}

static void put_readers(byte_vector *out, struct readers readers)
{
    put_varint(out, readers.class);
    put_varint(out, readers.owner);
    put_varint(out, readers.group);
}

static struct readers get_readers(struct reader *reader)
{
    struct readers readers = {.class = get_bounded(reader, READERS_ALL)};
    readers.owner = (uid_t)get_varint(reader);
    readers.group = (gid_t)get_varint(reader);
    return readers;
}

void shard_write_manifest(struct store *shard, const struct shard_manifest *manifest)
{
    byte_vector readers = {0};
    put_readers(&readers, manifest->readers);
    put_readers(&readers, manifest->readers_elsewhere);
    db_write(shard);
    db_set_meta(shard, "shard_number", INT(manifest->place.number));
    db_set_meta(shard, "shard_count", INT(manifest->place.count));
    db_set_meta(shard, "program_digest", INT(manifest->program_digest));
    db_set_meta(shard, "files_digest", INT(manifest->files_digest));
    db_set_meta(shard, "commands_digest", INT(manifest->commands_digest));
    db_set_meta(shard, "shard_readers", BLOB(slice_of_bytes(&readers)));
    db_set_meta(shard, "purges", INT(manifest->purges));
    db_set_meta(shard, "empty_projects", TEXT(manifest->empty_projects));
    vector_release(&readers);
}

bool shard_read_manifest(struct store *shard, struct shard_manifest *manifest, GError **error)
{
    *manifest = (struct shard_manifest){.place = read_place(shard),
                                        .program_digest = db_meta(shard, "program_digest"),
                                        .files_digest = db_meta(shard, "files_digest"),
                                        .commands_digest = db_meta(shard, "commands_digest"),
                                        .purges = db_meta(shard, "purges"),
                                        .empty_projects = db_meta_string(shard, "empty_projects")};
    sqlite3_stmt *row = db_select_meta(shard, "shard_readers");
    if (db_next(shard, row)) {
        struct reader reader = reader_of(db_column(row, 0));
        manifest->readers = get_readers(&reader);
        manifest->readers_elsewhere = get_readers(&reader);
    }
    sqlite3_reset(row);
    return db_check(shard, error);
}

/* In a table of its own: every search of `meta` that met so long a row would read all of it. */
void shard_write_listing(struct store *shard, const listed_file_vector *listing)
{
    byte_vector bytes = {0};
    VECTOR_FOREACH (const struct listed_file, file, listing) {
        put_varint(&bytes, file->path);
        put_varint(&bytes, file->stamp);
        put_varint(&bytes, (uint64_t)file->size);
        put_varint(&bytes, (uint64_t)file->text);
        put_varint(&bytes, file->is_converted);
    }
    db_write(shard);
    db_run(shard, "INSERT OR REPLACE INTO listing VALUES (1, ?)", BLOB(slice_of_bytes(&bytes)));
    vector_release(&bytes);
}

bool shard_read_listing(struct store *shard, listed_file_vector *listing, GError **error)
{
    sqlite3_stmt *row = db_query(shard, "SELECT data FROM listing");
    struct reader reader = reader_of(db_next(shard, row) ? db_column(row, 0) : slice_of(""));
    while (reader.left) {
        struct listed_file *file = vector_push(listing);
        file->path = get_varint(&reader);
        file->stamp = get_varint(&reader);
        file->size = (int64_t)get_varint(&reader);
        file->text = (int64_t)get_varint(&reader);
        file->is_converted = get_varint(&reader);
    }
    sqlite3_reset(row);
    if (reader.failed)
        db_damaged(shard, "its list of files cannot be read");
    return db_check(shard, error);
}

bool shard_finish(struct store *shard, GError **error)
{
    db_commit(shard);
    log_guard_checkpoint(shard);
    sqlite3_file_control(shard->db, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){0});
    /* With no journal on the disk, a kill leaves none that a reader would have to roll back. */
    db_run(shard, "PRAGMA journal_mode = MEMORY");
    return db_check(shard, error);
}
