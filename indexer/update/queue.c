#include "update/queue.h"

#include "util/file_lock.h"
#include "util/permissions.h"
#include "util/side_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static char *path_of(const char *index_path)
{
    return g_strconcat(index_path, QUEUE_SUFFIX, NULL);
}

/* The file's own lock is held only for one read or write. */
static int open_locked(const char *path)
{
    return file_lock_open(path, O_APPEND, true);
}

/* Closes `file`, and explains errno unless all is `ok`. */
static bool finish(int file, bool ok, const char *path, GError **error)
{
    if (!ok && !*error)
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot write %s: %s", path,
                    g_strerror(errno));
    if (file >= 0)
        close(file);
    return ok;
}

bool queue_add(const char *index_path, const char *const *paths, GError **error)
{
    /* A NUL before each, so that a write that was cut short cannot spoil the next. */
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *paths; paths++)
        g_string_append(g_string_append_c(text, 0), *paths);
    g_autofree char *path = path_of(index_path);
    int file = open_locked(path);
    if (file >= 0 && !permissions_narrow(path, readers_of_copy(index_path), error))
        return finish(file, false, path, error);
    errno = file >= 0 ? ENOSPC : errno;
    return finish(file, file >= 0 && write(file, text->str, text->len) == (ssize_t)text->len, path,
                  error);
}

bool queue_is_empty(const char *index_path)
{
    g_autofree char *path = path_of(index_path);
    struct stat status;
    return stat(path, &status) != 0 || status.st_size == 0;
}

char **queue_next(const char *index_path, size_t *done, GError **error)
{
    g_autofree char *path = path_of(index_path);
    g_autofree char *text = NULL;
    size_t length = 0;
    int file = open_locked(path);
    bool ok = file >= 0 && g_file_get_contents(path, &text, &length, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (size_t at = *done; at < length; at += strlen(text + at) + 1)
        if (text[at] == '/')
            g_ptr_array_add(paths, g_strdup(text + at));
    *done = paths->len ? length : 0;
    if (!finish(file, ok && (paths->len || ftruncate(file, 0) == 0), path, error))
        return NULL;
    return (char **)g_ptr_array_free(g_steal_pointer(&paths), FALSE);
}
