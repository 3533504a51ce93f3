/* The layout of headers, frames and reserved bytes is that of https://sqlite.org/fileformat2.html.
 */
#include "store/vfs/checksum_vfs.h"

#include "store/vfs/descriptor_vfs.h"
#include "store/vfs/page_hash.h"
#include "store/vfs/write_buffer.h"

#include <assert.h>
#include <glib.h>

enum {
    HEADER_SIZE = 100,
    HEADER_PAGE_SIZE = 16,
    HEADER_JOURNAL_MODES = 18,
    HEADER_RESERVED = 20,
    HEADER_CHANGE_COUNTER = 24,
    HEADER_PAGE_COUNT = 28,
    HEADER_SCHEMA_COOKIE = 40,
    HEADER_LAST_WRITER = 92,
    PAGE_SIZE_MIN = 512,
    PAGE_SIZE_MAX = 64 << 10,
    LOCK_BYTE = 1 << 30, /* its page is never written */
    WAL_HEADER_SIZE = 32,
    FRAME_HEADER_SIZE = 24,
};

/* The end of a page. The first two are little-endian. */
struct trailer {
    uint32_t salt; /* random for each database, so that a page of another one does not pass */
    uint32_t checksum;
    uint32_t padding[2]; /* see write_checksum */
};

/* The file of the VFS below follows it in memory. */
struct checked_file {
    sqlite3_file base;
    struct checked_file *database; /* itself, or the one whose log it is */
    /* The rest is set only for a database. */
    bool has_log;
    bool has_checksums, starts_checksums, ignores_checksums;
    int page_size;
    uint32_t salt;
    uint32_t page_count;        /* as of the last commit that was seen */
    struct write_buffer buffer; /* only while it has no log */
};

static sqlite3_file *below(sqlite3_file *file)
{
    return (sqlite3_file *)((struct checked_file *)file + 1);
}

#define CALL_BELOW(method, file, ...) below(file)->pMethods->method(below(file), ##__VA_ARGS__)

static int flush(sqlite3_file *file)
{
    return write_buffer_flush(&((struct checked_file *)file)->buffer);
}

static struct trailer trailer_of(const uint8_t *page, int size)
{
    struct trailer trailer;
    memcpy(&trailer, page + size - sizeof trailer, sizeof trailer);
    return trailer;
}

/* Leaves out the fields that SQLite's backup and a change of journal mode rewrite. */
static uint64_t hash_header(const uint8_t *page, uint64_t seed)
{
    uint8_t header[HEADER_SIZE];
    memcpy(header, page, sizeof header);
    if (memcmp(header + HEADER_JOURNAL_MODES, "\2\2", 2) == 0)
        memset(header + HEADER_JOURNAL_MODES, 1, 2);
    memset(header + HEADER_CHANGE_COUNTER, 0, 4);
    memset(header + HEADER_SCHEMA_COOKIE, 0, 4);
    return XXH3_64bits_withSeed(header, HEADER_LAST_WRITER, seed);
}

static uint32_t page_checksum(const uint8_t *page, int size, uint32_t number, uint32_t salt)
{
    uint64_t seed = (uint64_t)salt << 32 | number;
    size_t start = number == 1 ? HEADER_SIZE : 0;
    /* A seed makes the hash of a long input slower, so it is mixed in afterwards. */
    uint64_t body =
        GUINT64_TO_LE(page_hash(page + start, (size_t)size - start - sizeof(struct trailer)));
    return (uint32_t)XXH3_64bits_withSeed(&body, sizeof body,
                                          number == 1 ? hash_header(page, seed) : seed);
}

/* One step of the checksum that SQLite keeps for each frame of its log. */
static void add_to_frame_sum(uint32_t sum[2], uint32_t first, uint32_t second)
{
    sum[0] += first + sum[1];
    sum[1] += second + sum[0];
}

/* SQLite has summed a frame before it hands the page over, and would drop the frame after a crash
 * if that sum no longer held. The sum is linear, so the padding can make up for the change. */
static void write_checksum(uint8_t *page, int size, uint32_t number, uint32_t salt)
{
    struct trailer trailer = trailer_of(page, size);
    uint32_t wanted[2] = {0};
    add_to_frame_sum(wanted, trailer.salt, trailer.checksum);
    add_to_frame_sum(wanted, trailer.padding[0], trailer.padding[1]);

    trailer.salt = GUINT32_TO_LE(salt);
    trailer.checksum = GUINT32_TO_LE(page_checksum(page, size, number, salt));
    uint32_t sum[2] = {0};
    add_to_frame_sum(sum, trailer.salt, trailer.checksum);
    trailer.padding[0] = wanted[0] - sum[0] - sum[1];
    trailer.padding[1] = wanted[1] - sum[1] - wanted[0];
    memcpy(page + size - sizeof trailer, &trailer, sizeof trailer);
}

static bool is_log(const struct checked_file *file)
{
    return file->database != file;
}

/* Gives the number of the page of `size` bytes that starts at `offset`, or 0 if none does. */
static int find_page(struct checked_file *file, int size, int64_t offset, uint32_t *number)
{
    *number = 0;
    if (size < PAGE_SIZE_MIN || (size & (size - 1)))
        return SQLITE_OK;
    if (!is_log(file)) {
        *number = offset % size ? 0 : (uint32_t)(offset / size + 1);
        return SQLITE_OK;
    }
    int64_t frame = offset - FRAME_HEADER_SIZE;
    if ((frame - WAL_HEADER_SIZE) % (FRAME_HEADER_SIZE + size))
        return SQLITE_OK;
    int code = CALL_BELOW(xRead, &file->base, number, sizeof *number, frame);
    *number = GUINT32_FROM_BE(*number);
    return code;
}

static uint32_t stated_page_count(const uint8_t *first_page)
{
    uint32_t count;
    memcpy(&count, first_page + HEADER_PAGE_COUNT, sizeof count);
    return GUINT32_FROM_BE(count);
}

/* SQLite reads the first page again whenever another connection has changed the database. */
static void learn_layout(struct checked_file *database, const uint8_t *page, int size)
{
    int stated = page[HEADER_PAGE_SIZE] << 8 | page[HEADER_PAGE_SIZE + 1] << 16;
    /* With any other size, SQLite either reads the page again or rejects the file. */
    database->has_checksums = stated == size && page[HEADER_RESERVED] == sizeof(struct trailer);
    database->page_size = size;
    database->page_count = stated_page_count(page);
    if (database->has_checksums)
        database->salt = GUINT32_FROM_LE(trailer_of(page, size).salt);
}

static bool is_verified(const struct checked_file *database)
{
    return database->has_checksums && !database->ignores_checksums;
}

/* To make room for a table's root, SQLite may move a page that is new in this transaction, and then
 * read the place that it has left. */
static bool is_unwritten(const struct checked_file *file, const uint8_t *page, int size,
                         uint32_t number)
{
    return !is_log(file) && number > file->page_count && !page[0] &&
           memcmp(page, page + 1, (size_t)size - 1) == 0;
}

static bool has_its_checksum(const struct checked_file *database, const uint8_t *page, int size,
                             uint32_t number)
{
    return GUINT32_FROM_LE(trailer_of(page, size).checksum) ==
           page_checksum(page, size, number, database->salt);
}

static int read_page(struct checked_file *file, uint8_t *page, int size, int64_t offset,
                     uint32_t number)
{
    int code = CALL_BELOW(xRead, &file->base, page, size, offset);
    /* SQLite would take the zeros that fill a short read for data. */
    if (code != SQLITE_OK && code != SQLITE_IOERR_SHORT_READ)
        return code;
    if (number == 1)
        learn_layout(file->database, page, size);
    if (is_verified(file->database) && !is_unwritten(file, page, size, number) &&
        !has_its_checksum(file->database, page, size, number))
        return SQLITE_IOERR_DATA;
    return code;
}

/* Some builds of SQLite read just the part of an overflow page that they need. */
static int read_part(struct checked_file *file, void *bytes, int size, int64_t offset)
{
    int page_size = file->page_size;
    int64_t within = offset % page_size;
    assert(within + size <= page_size);
    g_autofree uint8_t *page = g_malloc0((size_t)page_size);
    int code =
        read_page(file, page, page_size, offset - within, (uint32_t)(offset / page_size + 1));
    memcpy(bytes, page + within, (size_t)size);
    return code;
}

static int read_file(sqlite3_file *base, void *bytes, int size, sqlite3_int64 offset)
{
    struct checked_file *file = (struct checked_file *)base;
    int code = write_buffer_flush_range(&file->buffer, (struct file_range){offset, size});
    if (code != SQLITE_OK)
        return code;
    if (is_verified(file) && offset >= file->page_size && size < file->page_size)
        return read_part(file, bytes, size, offset);
    uint32_t number;
    code = find_page(file, size, offset, &number);
    if (code != SQLITE_OK)
        return code;
    if (!number)
        return CALL_BELOW(xRead, base, bytes, size, offset);
    code = read_page(file, bytes, size, offset, number);
    /* A new connection reads the first page before it locks the log, perhaps during a checkpoint.
     */
    return code == SQLITE_IOERR_DATA && number == 1 ? read_page(file, bytes, size, offset, number)
                                                    : code;
}

static int write_file(sqlite3_file *base, const void *bytes, int size, sqlite3_int64 offset)
{
    struct checked_file *file = (struct checked_file *)base;
    struct checked_file *database = file->database;
    uint32_t number = 0;
    int code = SQLITE_OK;
    /* A checkpoint copies pages that have their checksums already. */
    if (!file->has_log && (database->has_checksums || database->starts_checksums))
        code = find_page(file, size, offset, &number);
    if (code != SQLITE_OK)
        return code;
    if (number == 1)
        database->page_count = stated_page_count(bytes);
    /* In SQLite's own buffer, as its extension cksumvfs does: it never uses the reserved bytes. */
    if (number)
        write_checksum((uint8_t *)bytes, size, number, database->salt);
    /* With a log, other processes read what is written, and no call would report a late failure. */
    return database->has_log ? CALL_BELOW(xWrite, base, bytes, size, offset)
                             : write_buffer_write(&file->buffer, below(base), bytes, size, offset);
}

static int close_file(sqlite3_file *file)
{
    ((struct checked_file *)file)->database->has_log = false;
    write_buffer_release(&((struct checked_file *)file)->buffer);
    return CALL_BELOW(xClose, file);
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    int code = flush(file);
    return code == SQLITE_OK ? CALL_BELOW(xTruncate, file, size) : code;
}

static int sync_file(sqlite3_file *file, int flags)
{
    int code = flush(file);
    return code == SQLITE_OK ? CALL_BELOW(xSync, file, flags) : code;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size)
{
    int code = flush(file);
    return code == SQLITE_OK ? CALL_BELOW(xFileSize, file, size) : code;
}

static int lock_file(sqlite3_file *file, int level)
{
    return CALL_BELOW(xLock, file, level);
}

static int unlock_file(sqlite3_file *file, int level)
{
    return CALL_BELOW(xUnlock, file, level);
}

static int check_lock(sqlite3_file *file, int *is_locked)
{
    return CALL_BELOW(xCheckReservedLock, file, is_locked);
}

static int control(sqlite3_file *file, int operation, void *argument)
{
    /* SQLite sends this at each commit and rollback, even where it does not sync. */
    int code = operation == SQLITE_FCNTL_SYNC ? flush(file) : SQLITE_OK;
    return code == SQLITE_OK ? CALL_BELOW(xFileControl, file, operation, argument) : code;
}

static int sector_size(sqlite3_file *file)
{
    return below(file)->pMethods->xSectorSize(below(file));
}

static int characteristics(sqlite3_file *file)
{
    return below(file)->pMethods->xDeviceCharacteristics(below(file));
}

static int map_shared(sqlite3_file *file, int region, int size, int extends, void volatile **memory)
{
    return CALL_BELOW(xShmMap, file, region, size, extends, memory);
}

static int lock_shared(sqlite3_file *file, int first, int count, int flags)
{
    return CALL_BELOW(xShmLock, file, first, count, flags);
}

static void fence_shared(sqlite3_file *file)
{
    below(file)->pMethods->xShmBarrier(below(file));
}

static int unmap_shared(sqlite3_file *file, int deletes)
{
    return CALL_BELOW(xShmUnmap, file, deletes);
}

static void start_checksums(struct checked_file *database)
{
    database->starts_checksums = true;
    sqlite3_randomness(sizeof database->salt, &database->salt);
}

static int open_file(G_GNUC_UNUSED sqlite3_vfs *vfs, const char *name, sqlite3_file *base,
                     int flags, int *granted)
{
    /* Version 2 has no xFetch, so no page can come unverified through mmap. */
    static const sqlite3_io_methods methods = {
        .iVersion = 2,
        .xClose = close_file,
        .xRead = read_file,
        .xWrite = write_file,
        .xTruncate = truncate_file,
        .xSync = sync_file,
        .xFileSize = measure_file,
        .xLock = lock_file,
        .xUnlock = unlock_file,
        .xCheckReservedLock = check_lock,
        .xFileControl = control,
        .xSectorSize = sector_size,
        .xDeviceCharacteristics = characteristics,
        .xShmMap = map_shared,
        .xShmLock = lock_shared,
        .xShmBarrier = fence_shared,
        .xShmUnmap = unmap_shared,
    };
    sqlite3_vfs *lower = descriptor_vfs();
    if (!(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)))
        return lower->xOpen(lower, name, base, flags, granted);
    struct checked_file *file = (struct checked_file *)base;
    *file = (struct checked_file){.database = file};
    int code = lower->xOpen(lower, name, below(base), flags, granted);
    if (code != SQLITE_OK)
        return code;
    base->pMethods = &methods;
    if (flags & SQLITE_OPEN_WAL) {
        file->database = (struct checked_file *)sqlite3_database_file_object(name);
        file->database->has_log = true;
    } else if (descriptor_vfs_is_name(name)) {
        /* VACUUM INTO writes the first page last. One that is there already brings its own salt. */
        start_checksums(file);
    }
    return SQLITE_OK;
}

static void *register_vfs(G_GNUC_UNUSED void *unused)
{
    static sqlite3_vfs vfs;
    vfs = *descriptor_vfs();
    vfs.zName = "sextant-checksum";
    vfs.szOsFile += (int)sizeof(struct checked_file);
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, false);
    return &vfs;
}

sqlite3_vfs *checksum_vfs(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, register_vfs, NULL);
}

static struct checked_file *file_of(sqlite3 *db)
{
    struct checked_file *file = NULL;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    assert(file && file->database == file);
    return file;
}

bool checksum_vfs_is_active(sqlite3 *db)
{
    return file_of(db)->has_checksums;
}

int checksum_vfs_verify(sqlite3 *db)
{
    struct checked_file *file = file_of(db);
    assert(file->has_checksums && !file->has_log);
    int size = file->page_size;
    int64_t end = (int64_t)file->page_count * size;
    g_autofree uint8_t *pages = g_malloc(PAGE_SIZE_MAX);
    int code = SQLITE_OK;
    for (int64_t offset = 0; offset < end && code == SQLITE_OK; offset += size) {
        int64_t within = offset % PAGE_SIZE_MAX;
        if (within == 0)
            code = CALL_BELOW(xRead, &file->base, pages, (int)MIN(PAGE_SIZE_MAX, end - offset),
                              offset);
        if (code == SQLITE_IOERR_SHORT_READ ||
            (code == SQLITE_OK && offset != LOCK_BYTE &&
             !has_its_checksum(file, pages + within, size, (uint32_t)(offset / size + 1))))
            code = SQLITE_IOERR_DATA;
    }
    return code;
}

void checksum_vfs_reserve(sqlite3 *db)
{
    sqlite3_file_control(db, "main", SQLITE_FCNTL_RESERVE_BYTES, &(int){sizeof(struct trailer)});
}

void checksum_vfs_start(sqlite3 *db)
{
    assert(!checksum_vfs_is_active(db));
    checksum_vfs_reserve(db);
    start_checksums(file_of(db));
}

void checksum_vfs_ignore(sqlite3 *db)
{
    file_of(db)->ignores_checksums = true;
}
