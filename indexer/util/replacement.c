#include "util/replacement.h"

#include "util/file_lock.h"
#include "util/side_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A writer keeps its file locked, so one that is still there when the lock is free was abandoned.
 */
static bool await_name(const char *path)
{
    int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    /* Only NFS needs the permission to write for a lock. */
    if (file < 0 && errno == EACCES)
        file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT;
    bool ok = flock(file, LOCK_EX) == 0 && (!file_is_named(file, path) || unlink(path) == 0);
    close(file);
    return ok;
}

static int create_named(const char *path, mode_t mode)
{
    for (;;) {
        int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file < 0) {
            if (errno != EEXIST || !await_name(path))
                return -1;
            continue;
        }
        /* Before the lock, another may have taken it for abandoned. */
        flock(file, LOCK_EX);
        if (file_is_named(file, path))
            return file;
        close(file);
    }
}

/* Not every file system can, and only /proc lets any user name such a file later. */
static int create_unnamed(const char *path, mode_t mode)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int file = access("/proc/self/fd", X_OK) == 0
                   ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, mode)
                   : -1;
    if (file >= 0)
        flock(file, LOCK_EX);
    return file;
}

static bool give_name(int file, const char *path)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", file);
    while (linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) != 0)
        if (errno != EEXIST || !await_name(path))
            return false;
    return true;
}

struct replacement *replacement_new(const char *path, struct readers allowed,
                                    enum replacement_kind kind, GError **error)
{
    g_autofree char *temporary_path = g_strconcat(path, UNFINISHED_SUFFIX, NULL);
    struct stat old;
    bool has_old = stat(path, &old) == 0;
    bool is_plain = !has_old && allowed.class == READERS_ALL;
    mode_t mode = is_plain ? 0666 : 0600;
    int file = kind == REPLACE_DATABASE_IN_TURN ? -1 : create_unnamed(path, mode);
    bool needs_name = file < 0;
    if (needs_name && (file = create_named(temporary_path, mode)) < 0) {
        fail_to_write(path, error);
        return NULL;
    }
    if (!is_plain)
        permissions_give(file, has_old ? &old : NULL, allowed);
    struct replacement *replacement = g_new(struct replacement, 1);
    *replacement = (struct replacement){.path = g_strdup(path),
                                        .file = file,
                                        .temporary_path = g_steal_pointer(&temporary_path),
                                        .is_named = needs_name,
                                        .is_database = kind != REPLACE_FILE};
    return replacement;
}

bool sync_folder_of(const char *path)
{
    g_autofree char *folder_path = g_path_get_dirname(path);
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) /* one may write to a folder that one may not read */
        return errno == EACCES;
    bool ok = fsync(folder) == 0;
    close(folder);
    return ok;
}

static void *start_sync(void *replacement)
{
    sync_file_range(((const struct replacement *)replacement)->file, 0, 0, SYNC_FILE_RANGE_WRITE);
    return NULL;
}

void replacement_start_sync(struct replacement *replacement)
{
    g_clear_pointer(&replacement->syncer, g_thread_join);
    replacement->syncer = g_thread_try_new("sync", start_sync, replacement, NULL);
}

bool replacement_commit(struct replacement *replacement, GError **error)
{
    const char *path = replacement->path;
    if (fsync(replacement->file) != 0 ||
        (!replacement->is_named && !give_name(replacement->file, replacement->temporary_path)))
        return fail_to_write(path, error);
    replacement->is_named = true;
    if ((replacement->is_database && !side_files_remove_logs(path)) ||
        rename(replacement->temporary_path, path) != 0)
        return fail_to_write(path, error);
    replacement->is_named = false;
    return sync_folder_of(path) || fail_to_write(path, error);
}

void replacement_free(struct replacement *replacement)
{
    if (!replacement)
        return;
    g_clear_pointer(&replacement->syncer, g_thread_join);
    if (replacement->is_named)
        unlink(replacement->temporary_path);
    close(replacement->file);
    g_free(replacement->path);
    g_free(replacement->temporary_path);
    g_free(replacement);
}
