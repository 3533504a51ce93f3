#include "util/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_is_named(int file, const char *path)
{
    struct stat opened;
    struct stat named;
    return fstat(file, &opened) == 0 && lstat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

int file_lock_open(const char *path, int flags, bool wait)
{
    for (;;) {
        int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
        if (file < 0)
            return -1;
        int problem = flock(file, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        if (!problem && file_is_named(file, path))
            return file;
        close(file);
        if (problem) {
            errno = problem;
            return -1;
        }
    }
}
