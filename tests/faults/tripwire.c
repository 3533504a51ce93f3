/* Preloaded into the indexer, so that a test can strike at an exact moment however loaded the
 * machine is. Calls still reach the kernel.
 *
 *   TRIP_KILL_AT=N        SIGKILL before the Nth call that changes a file
 *   TRIP_FULL_AT=N        the Nth such call, if it is a write, finds the disk full
 *   TRIP_LOG=FILE         a line for each such call: its name and its file
 *   TRIP_STOP_OPEN=NAME   SIGSTOP before a file whose path ends so is opened
 *   TRIP_NO_DESCRIPTOR=NAME  there is none left for a file whose path ends so
 *   TRIP_STOP_READ=NAME   SIGSTOP before each read of it
 *   TRIP_STOP_CLOSE=NAME  SIGSTOP before it is closed
 *   TRIP_WHOLE_SECONDS=1  files have times as on a file system whose clock ticks once a second
 *   TRIP_NFS=1            every file system calls itself NFS
 *   TRIP_NO_SHARED_MEMORY=1  no file can be mapped to share it, as on some network file systems
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static const char *path_of(int file, char path[PATH_MAX])
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = readlink(link, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = 0;
    return path;
}

static bool is_set_to(const char *variable, long number)
{
    const char *value = getenv(variable);
    return value && strtol(value, NULL, 10) == number;
}

/* Returns the call's number. */
static long before_change(const char *call, const char *path)
{
    static atomic_long calls;
    long number = ++calls;
    if (is_set_to("TRIP_KILL_AT", number))
        raise(SIGKILL);
    const char *log_path = getenv("TRIP_LOG");
    FILE *log = log_path ? fopen(log_path, "ae") : NULL;
    if (log) {
        fprintf(log, "%s %s\n", call, path);
        fclose(log);
    }
    return number;
}

static long before_change_of(const char *call, int file)
{
    char path[PATH_MAX];
    return before_change(call, path_of(file, path));
}

static bool is_named(const char *variable, const char *path)
{
    const char *name = getenv(variable);
    return name && strlen(path) >= strlen(name) &&
           strcmp(path + strlen(path) - strlen(name), name) == 0;
}

static void stop_if_named(const char *variable, const char *path)
{
    if (is_named(variable, path))
        raise(SIGSTOP);
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    if (is_set_to("TRIP_FULL_AT", before_change_of("write", file))) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_pwrite64, file, bytes, size, offset);
}

int ftruncate64(int file, off64_t size)
{
    before_change_of("truncate", file);
    return (int)syscall(SYS_ftruncate, file, size);
}

int fsync(int file)
{
    before_change_of("sync", file);
    return (int)syscall(SYS_fsync, file);
}

int fdatasync(int file)
{
    before_change_of("sync", file);
    return (int)syscall(SYS_fdatasync, file);
}

int rename(const char *from, const char *to)
{
    before_change("rename", to);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path)
{
    before_change("unlink", path);
    return unlinkat(AT_FDCWD, path, 0);
}

int openat(int folder, const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    stop_if_named("TRIP_STOP_OPEN", path);
    if (is_named("TRIP_NO_DESCRIPTOR", path)) {
        errno = EMFILE;
        return -1;
    }
    return (int)syscall(SYS_openat, folder, path, flags, mode);
}

/* As SQLite calls it. */
int open64(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat(AT_FDCWD, path, flags, mode);
}

ssize_t pread(int file, void *bytes, size_t size, off_t offset)
{
    char path[PATH_MAX];
    stop_if_named("TRIP_STOP_READ", path_of(file, path));
    return syscall(SYS_pread64, file, bytes, size, offset);
}

int close(int file)
{
    char path[PATH_MAX];
    stop_if_named("TRIP_STOP_CLOSE", path_of(file, path));
    return (int)syscall(SYS_close, file);
}

int fstatat(int folder, const char *path, struct stat *status, int flags)
{
    int result = (int)syscall(SYS_newfstatat, folder, path, status, flags);
    if (getenv("TRIP_WHOLE_SECONDS"))
        status->st_mtim.tv_nsec = status->st_ctim.tv_nsec = 0;
    return result;
}

int fstat(int file, struct stat *status)
{
    return fstatat(file, "", status, AT_EMPTY_PATH);
}

int statfs(const char *path, struct statfs *status)
{
    int result = (int)syscall(SYS_statfs, path, status);
    if (getenv("TRIP_NFS"))
        status->f_type = NFS_SUPER_MAGIC;
    return result;
}

void *mmap64(void *address, size_t size, int protection, int flags, int file, off64_t offset)
{
    if ((flags & MAP_SHARED) && getenv("TRIP_NO_SHARED_MEMORY")) {
        errno = ENODEV;
        return MAP_FAILED;
    }
    return mmap(address, size, protection, flags, file, offset);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
