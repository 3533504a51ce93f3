#include "update/protection.h"

#include <fcntl.h>
#include <unistd.h>

static const char *const side_suffixes[] = {"-wal", "-shm", "-lock", "-queue", "-imports"};

struct store *protection_open(const char *index_path, const char *root, const struct stat *old,
                              GError **error)
{
    struct stat status;
    bool exists = stat(index_path, &status) == 0;
    struct readers allowed = old ? ALL_READERS : readers_of_path(root, index_path);
    allowed.owner = geteuid();
    if (exists && status.st_size == 0)
        old = &status;
    else if (exists || (!old && allowed.class == READERS_ALL))
        return writer_open(index_path, error);

    /* Whoever opened it while it was readable could go on reading. No thread runs yet. */
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    struct store *store = writer_open(index_path, error);
    umask(mask);
    if (!store)
        return NULL;
    store_close(store);
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(index_path, suffixes[i], NULL);
        int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        if (file >= 0) {
            permissions_give(file, old, allowed);
            close(file);
        }
    }
    return writer_open(index_path, error);
}

bool protection_narrow(const char *index_path, struct readers allowed, GError **error)
{
    bool ok = permissions_narrow(index_path, allowed, error);
    struct readers readers = readers_of_copy(index_path);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(side_suffixes); i++) {
        g_autofree char *path = g_strconcat(index_path, side_suffixes[i], NULL);
        ok = permissions_narrow(path, readers, error);
    }
    return ok;
}
