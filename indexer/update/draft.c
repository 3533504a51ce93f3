#include "update/draft.h"

#include "store/writing/check.h"
#include "util/side_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Makes sure that the file is there: for its owner alone, or for the readers of `model`. A failure
 * leaves errno set. */
static bool provide_file(const char *path, const char *model)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0)
        return false;
    if (model)
        permissions_copy(file, model);
    close(file);
    return true;
}

struct store *draft_start(const char *index_path, const struct publication *publication,
                          GError **error)
{
    g_autofree char *path = g_strconcat(index_path, DRAFT_SUFFIX, NULL);
    struct store *draft = provide_file(path, NULL) || fail_to_write(index_path, error)
                              ? writer_open_journaled(path, index_path, error)
                              : NULL;
    if (draft && !writer_start(draft, publication, &(int64_t){0}, error))
        g_clear_pointer(&draft, store_close);
    return draft;
}

/* Rolls back what a kill cut short. A draft that has no root was killed as it was made. */
static bool recover(const char *path, bool checks)
{
    struct store *draft = writer_open_as_it_is(path, path, NULL);
    g_autofree char *root = draft ? store_root(draft, NULL) : NULL;
    bool ok = root && *root && (!checks || store_check(draft, &(struct check_totals){0}, NULL));
    store_close(draft);
    return ok;
}

/* Readers may have the old logs open, so the new index gets new ones. */
static bool renew_logs(const char *index_path)
{
    for (const char *const *suffix = wal_suffixes; *suffix; suffix++) {
        g_autofree char *log = g_strconcat(index_path, *suffix, NULL);
        if ((unlink(log) != 0 && errno != ENOENT) || !provide_file(log, index_path))
            return false;
    }
    return true;
}

/* A failure leaves errno set. */
static bool rename_draft(const char *path, const char *index_path)
{
    return side_files_remove_logs(path) && provide_file(path, index_path) &&
           renew_logs(index_path) && rename(path, index_path) == 0 && sync_folder_of(index_path);
}

/* Closes `index`, and opens the draft in its place. */
static struct store *put_in_place(const char *path, struct store *index, GError **error)
{
    g_autofree char *index_path = g_strdup(store_path(index));
    /* A reader that comes just now may take the old log for the new one, so it is emptied. */
    bool ok = writer_tidy(index, error);
    store_close(index);
    ok = ok && (rename_draft(path, index_path) || fail_to_write(index_path, error));
    return ok ? writer_open(index_path, STORE_INDEX, error) : NULL;
}

struct store *draft_finish(struct store *index, GError **error)
{
    g_autofree char *path = g_strconcat(store_path(index), DRAFT_SUFFIX, NULL);
    /* This gives it a write-ahead log, before any reader can see it. */
    struct store *draft = writer_open_as_it_is(path, store_path(index), error);
    if (!draft) {
        store_close(index);
        return NULL;
    }
    store_close(draft);
    return put_in_place(path, index, error);
}

struct store *draft_adopt(struct store *index, bool checks, GError **error)
{
    g_autofree char *path = g_strconcat(store_path(index), DRAFT_SUFFIX, NULL);
    if (access(path, F_OK) != 0)
        return index;
    if (store_generation(index) == 0 && recover(path, checks))
        return put_in_place(path, index, error);
    /* The draft first, since it may be half written without its journal. */
    unlink(path);
    side_files_remove_logs(path);
    return index;
}
