/* libclang lists the headers that it included, but not what it read for #embed or as a header map.
 * So this program defines open(), which the libraries then call in place of the C library's. */
#include "extract/clang/worker/opened.h"

#include <limits.h>
#include <linux/fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* <fcntl.h> may define these inline, or rename one to the other. */
int open(const char *path, int flags, ...);
int open64(const char *path, int flags, ...) __attribute__((alias("open")));

static byte_vector paths;
static GMutex paths_lock;

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    unsigned mode = flags & (O_CREAT | __O_TMPFILE) ? va_arg(rest, unsigned) : 0;
    va_end(rest);
    int file = (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (file < 0)
        return file;
    char real[PATH_MAX];
    g_mutex_lock(&paths_lock);
    put_slice(&paths, slice_of(realpath(path, real) ? real : path));
    g_mutex_unlock(&paths_lock);
    return file;
}

void opened_report(byte_vector *report)
{
    put_bytes(report, paths.items, paths.count);
    put_slice(report, slice_of(""));
}
