#include "update/lock.h"

#include "util/file_lock.h"
#include "util/network_fs.h"
#include "util/side_files.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

static void sign(int lock)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *since = g_date_time_format(now, "%F %T UTC");
    /* g_get_user_name prints a warning for a user with no name, as in a container. */
    const struct passwd *entry = getpwuid(getuid());
    g_autofree char *user = entry ? g_strdup(entry->pw_name) : g_strdup_printf("user %u", getuid());
    /* Only a courtesy: the lock holds even if the disk is too full for this. */
    if (ftruncate(lock, 0) == 0)
        dprintf(lock, LOCK_HOLDER_PREFIX "%d of %s on %s, since %s", (int)getpid(), user,
                g_get_host_name(), since);
}

int lock_acquire(const char *index_path, bool wait, GError **error)
{
    g_autofree char *path = g_strconcat(index_path, LOCK_SUFFIX, NULL);
    int lock = file_lock_open(path, 0, wait);
    if (lock >= 0) {
        sign(lock);
        return lock;
    }
    g_autofree char *holder = NULL;
    if (errno == ENOLCK)
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                    "cannot lock %s: %s; is it on a network file system? " NETWORK_FS_ADVICE, path,
                    g_strerror(errno));
    else if (errno != EWOULDBLOCK)
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot lock %s: %s", path,
                    g_strerror(errno));
    else
        g_set_error(error, SEXTANT_ERROR, ERROR_BUSY,
                    "the index %s is being updated by %s; use --wait to run after it", index_path,
                    g_file_get_contents(path, &holder, NULL, NULL) && *holder ? holder
                                                                              : "another process");
    return -1;
}
