#include "input/read.h"

#include "config/settings.h"
#include "util/bytes.h"
#include "util/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ATTEMPTS = 3, BINARY_PROBE_BYTES = 8000 };

static const char changing[] = "it kept changing while it was read";

static int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds_of(now);
}

/* An edit within the same tick of the file system's clock would leave the stamp as it is. */
static bool is_too_fresh(struct stamp stamp, int64_t read_at)
{
    bool has_coarse_clock = stamp.ctime % NANOSECONDS == 0;
    return stamp.ctime > read_at - (has_coarse_clock ? 2 * NANOSECONDS : NANOSECONDS / 50);
}

/* Reads on until `text` has `size` bytes. */
static const char *read_up_to(int file, byte_vector *text, size_t size)
{
    vector_reserve(text, size + 1);
    while (text->count < size) {
        ssize_t length =
            pread(file, text->items + text->count, size - text->count, (off_t)text->count);
        if (length == 0)
            return changing;
        if (length < 0 && errno != EINTR)
            return g_strerror(errno);
        text->count += (size_t)MAX(length, 0);
    }
    text->items[size] = 0;
    return NULL;
}

bool is_shortage(const char *reason)
{
    return reason &&
           (strcmp(reason, g_strerror(EMFILE)) == 0 || strcmp(reason, g_strerror(ENFILE)) == 0 ||
            strcmp(reason, g_strerror(ENOMEM)) == 0);
}

bool check_no_shortage(const char *reason, const char *path, GError **error)
{
    return !is_shortage(reason) || fail(error, ERROR_FAILED, "cannot read %s: %s", path, reason);
}

static bool is_binary_text(struct slice text)
{
    return memchr(text.data, 0, MIN(text.length, BINARY_PROBE_BYTES));
}

bool is_binary_in(const char *encoding, struct slice bytes)
{
    return is_binary_text(bytes) && !encoding_is_wide(encoding_choose(bytes, encoding));
}

static const char *read_once(const char *encoding, int file, int64_t size_limit, byte_vector *text,
                             struct stamp *stamp)
{
    const size_t first_read = 1 << 16;
    int64_t started = clock_now();
    struct stat status;
    if (fstat(file, &status) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "not a regular file";
    *stamp = stamp_of(&status);
    if (stamp->size > size_limit)
        return "it grew past the size limit";

    text->count = 0;
    const char *reason = read_up_to(file, text, MIN((size_t)stamp->size, first_read));
    if (!reason && is_binary_in(encoding, slice_of_bytes(text)))
        reason = REASON_BINARY;
    if (!reason)
        reason = read_up_to(file, text, (size_t)stamp->size);
    if (fstat(file, &status) != 0 || !stamp_equal(*stamp, stamp_of(&status)))
        return changing;
    if (is_too_fresh(*stamp, started))
        stamp->ctime = 0;
    return reason;
}

const char *read_source(int root, const char *path, bool is_link, int64_t size_limit,
                        byte_vector *text, struct stamp *stamp)
{
    return read_source_in(NULL, root, path, is_link, size_limit, text, stamp);
}

const char *read_source_in(const char *encoding, int root, const char *path, bool is_link,
                           int64_t size_limit, byte_vector *text, struct stamp *stamp)
{
    /* Without blocking, in case a FIFO has taken the file's place. */
    int file = openat(root, path,
                      O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | (is_link ? 0 : O_NOFOLLOW));
    if (file < 0 && errno == ELOOP)
        return "it became a link before it was read";
    if (file < 0)
        return errno == ENOENT ? "it vanished before it was read" : g_strerror(errno);
    const char *reason = changing;
    for (int attempt = 0; attempt < ATTEMPTS && reason == changing; attempt++)
        reason = read_once(encoding, file, size_limit, text, stamp);
    close(file);
    return reason;
}

const char *read_convert(struct slice bytes, const char *declared, GBytes **text)
{
    const char *name = encoding_choose(bytes, declared);
    if (!name)
        return NULL;
    g_autoptr(GError) error = NULL;
    if (!(*text = encoding_decode(name, bytes, &error)))
        return g_intern_string(error->message);
    if (is_binary_text(slice_of_gbytes(*text)))
        return REASON_BINARY;
    return (int64_t)g_bytes_get_size(*text) > setting_specs[SETTING_MAX_FILE_SIZE].most
               ? "as UTF-8 it is over 512 MiB"
               : NULL;
}
