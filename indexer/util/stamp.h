/* What the file system says of a file. While that stays the same, so do its bytes. */
#ifndef SEXTANT_UTIL_STAMP_H
#define SEXTANT_UTIL_STAMP_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#define NANOSECONDS INT64_C(1000000000)

/* Times are nanoseconds since the epoch. A `ctime` of 0 means: read the file again next time. */
struct stamp {
    int64_t size, mtime, ctime, inode;
};

static inline int64_t nanoseconds_of(struct timespec time)
{
    /* Unsigned, since a file can claim any date. */
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS + (uint64_t)time.tv_nsec);
}

static inline struct stamp stamp_of(const struct stat *status)
{
    return (struct stamp){status->st_size, nanoseconds_of(status->st_mtim),
                          nanoseconds_of(status->st_ctim), (int64_t)status->st_ino};
}

static inline bool stamp_equal(struct stamp a, struct stamp b)
{
    return a.size == b.size && a.mtime == b.mtime && a.ctime == b.ctime && a.inode == b.inode;
}

#endif
