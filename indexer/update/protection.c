#include "update/protection.h"

#include "util/side_files.h"

#include <fcntl.h>
#include <unistd.h>

static void give(const char *index_path, const char *suffix, const struct stat *old,
                 struct readers allowed)
{
    g_autofree char *path = g_strconcat(index_path, suffix, NULL);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (file >= 0) {
        permissions_give(file, old, allowed);
        close(file);
    }
}

struct store *protection_open(const char *index_path, enum store_kind kind, const char *root,
                              const struct stat *old, GError **error)
{
    struct stat status;
    bool exists = stat(index_path, &status) == 0;
    struct readers allowed = old ? ALL_READERS : readers_of_path(root, index_path);
    allowed.owner = geteuid();
    if (exists && status.st_size == 0)
        old = &status;
    else if (exists || (!old && allowed.class == READERS_ALL))
        return writer_open(index_path, kind, error);

    /* It starts private, since a later chmod does not stop those who have it open. Changing the
     * umask is safe, as no other thread runs yet. */
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    struct store *store = writer_open(index_path, kind, error);
    umask(mask);
    if (!store)
        return NULL;
    store_close(store);
    give(index_path, "", old, allowed);
    for (const char *const *suffix = wal_suffixes; *suffix; suffix++)
        give(index_path, *suffix, old, allowed);
    return writer_open(index_path, kind, error);
}

bool protection_narrow(const char *index_path, struct readers allowed, GError **error)
{
    bool ok = permissions_narrow(index_path, allowed, error);
    struct readers readers = readers_of_copy(index_path);
    for (size_t i = 0; ok && readers.class != READERS_ALL && side_suffixes[i]; i++) {
        g_autofree char *path = g_strconcat(index_path, side_suffixes[i], NULL);
        ok = permissions_narrow(path, readers, error);
    }
    return ok;
}
