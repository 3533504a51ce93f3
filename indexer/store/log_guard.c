#include "store/log_guard.h"

#include "util/side_files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static char *guard_path(const struct store *store)
{
    return g_strconcat(sqlite3_db_filename(store->db, "main"), PUBLISHED_SUFFIX, NULL);
}

void log_guard_commit(struct store *store)
{
    int64_t runs = db_meta(store, "runs") + 1;
    db_set_meta(store, "runs", INT(runs));
    db_commit(store);
    /* The run is published even if the disk is too full for this. */
    g_autofree char *path = guard_path(store);
    int file =
        store->error ? -1 : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0644);
    if (file >= 0) {
        dprintf(file, "%" PRId64 "\n", runs);
        close(file);
    }
}

void log_guard_checkpoint(struct store *store)
{
    bool is_busy = db_integer(store, "PRAGMA wal_checkpoint(TRUNCATE)");
    g_autofree char *path = guard_path(store);
    if (!is_busy && !store->error)
        unlink(path);
}

int64_t log_guard_read(const struct store *store)
{
    g_autofree char *path = guard_path(store);
    char text[sizeof "9223372036854775807"] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? g_ascii_strtoll(text, NULL, 10) : 0;
}

void log_guard_check(struct store *store, int64_t published)
{
    if (published && db_meta(store, "runs") < published)
        db_damaged(store, "its -wal file has lost a run that was published");
}
