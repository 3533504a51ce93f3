#include "store/vfs/descriptor_vfs.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* No file has such a name, since /dev/null is no folder. */
#define PREFIX "/dev/null/"

struct descriptor_file {
    sqlite3_file base;
    int descriptor;  /* -1 for a journal, which drops what is written */
    int write_error; /* an errno, or 0 */
};

static sqlite3_vfs *default_vfs;

static int descriptor_of(sqlite3_file *file)
{
    return ((struct descriptor_file *)file)->descriptor;
}

static int read_file(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    int descriptor = descriptor_of(file);
    ssize_t length = descriptor < 0 ? 0 : pread(descriptor, bytes, (size_t)size, offset);
    if (length < 0)
        return SQLITE_IOERR_READ;
    memset((char *)bytes + length, 0, (size_t)(size - length));
    return length < size ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    for (ssize_t done = 0; done < size && descriptor_of(file) >= 0;) {
        ssize_t length = pwrite64(descriptor_of(file), (const char *)bytes + done,
                                  (size_t)(size - done), offset + done);
        if (length <= 0) {
            ((struct descriptor_file *)file)->write_error = errno;
            return errno == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
        }
        done += length;
    }
    return SQLITE_OK;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    bool ok = descriptor_of(file) < 0 || ftruncate(descriptor_of(file), size) == 0;
    return ok ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size)
{
    struct stat status = {0};
    bool ok = descriptor_of(file) < 0 || fstat(descriptor_of(file), &status) == 0;
    *size = status.st_size;
    return ok ? SQLITE_OK : SQLITE_IOERR_FSTAT;
}

/* SQLITE_OK, no capabilities, or the default sector size. */
static int give_zero(G_GNUC_UNUSED sqlite3_file *file)
{
    return 0;
}

static int do_nothing(G_GNUC_UNUSED sqlite3_file *file, G_GNUC_UNUSED int level)
{
    return SQLITE_OK;
}

static int check_lock(G_GNUC_UNUSED sqlite3_file *file, int *is_locked)
{
    *is_locked = false;
    return SQLITE_OK;
}

static int control(sqlite3_file *file, int operation, void *argument)
{
    if (operation != SQLITE_FCNTL_LAST_ERRNO)
        return SQLITE_NOTFOUND;
    *(int *)argument = ((struct descriptor_file *)file)->write_error;
    return SQLITE_OK;
}

static int open_file(G_GNUC_UNUSED sqlite3_vfs *vfs, const char *name, sqlite3_file *file,
                     int flags, int *granted)
{
    static const sqlite3_io_methods methods = {
        .iVersion = 1,
        .xClose = give_zero,
        .xRead = read_file,
        .xWrite = write_file,
        .xTruncate = truncate_file,
        .xSync = do_nothing,
        .xFileSize = measure_file,
        .xLock = do_nothing,
        .xUnlock = do_nothing,
        .xCheckReservedLock = check_lock,
        .xFileControl = control,
        .xSectorSize = give_zero,
        .xDeviceCharacteristics = give_zero,
    };
    if (!descriptor_vfs_is_name(name))
        return default_vfs->xOpen(default_vfs, name, file, flags, granted);
    int descriptor =
        flags & SQLITE_OPEN_MAIN_DB ? (int)strtol(name + strlen(PREFIX), NULL, 10) : -1;
    *(struct descriptor_file *)file = (struct descriptor_file){{&methods}, descriptor, 0};
    if (granted)
        *granted = flags;
    return SQLITE_OK;
}

static int delete_file(G_GNUC_UNUSED sqlite3_vfs *vfs, const char *name, int syncs_folder)
{
    return descriptor_vfs_is_name(name) ? SQLITE_OK
                                        : default_vfs->xDelete(default_vfs, name, syncs_folder);
}

static int resolve_name(G_GNUC_UNUSED sqlite3_vfs *vfs, const char *name, int size, char *resolved)
{
    if (!descriptor_vfs_is_name(name))
        return default_vfs->xFullPathname(default_vfs, name, size, resolved);
    g_strlcpy(resolved, name, (gsize)size);
    return SQLITE_OK;
}

static void *register_vfs(G_GNUC_UNUSED void *unused)
{
    /* By default SQLite touches memory for 20 pages at once, and counts all it uses under one
     * lock. This can be changed only before its first use, which is here. */
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    static sqlite3_vfs vfs;
    default_vfs = sqlite3_vfs_find(NULL);
    vfs = *default_vfs;
    vfs.zName = "sextant-descriptor";
    vfs.szOsFile = MAX(vfs.szOsFile, (int)sizeof(struct descriptor_file));
    vfs.xOpen = open_file;
    vfs.xDelete = delete_file;
    vfs.xFullPathname = resolve_name;
    sqlite3_vfs_register(&vfs, false);
    return &vfs;
}

sqlite3_vfs *descriptor_vfs(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, register_vfs, NULL);
}

char *descriptor_vfs_name(int descriptor)
{
    return g_strdup_printf(PREFIX "%d", descriptor);
}

bool descriptor_vfs_is_name(const char *name)
{
    return name && g_str_has_prefix(name, PREFIX);
}
