#include "store/writing/salvage.h"

#include "store/database.h"
#include "store/log_guard.h"
#include "store/vfs/checksum_vfs.h"
#include "store/writing/writer.h"
#include "util/hash.h"

static int64_t settings_checksum(struct store *store)
{
    static const char *const keys[] = {"root", "configuration", "options"};
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *value = db_meta_string(store, keys[i]);
        g_string_append_printf(all, "%s=%s\n", keys[i], value ? value : "");
    }
    return checksum_of(slice_of_string(all));
}

void store_sum_settings(struct store *store)
{
    db_set_meta(store, "settings_checksum", INT(settings_checksum(store)));
}

struct store *store_open_damaged(const char *path)
{
    struct store *store = store_open(path, NULL);
    if (!store)
        return NULL;
    checksum_vfs_ignore(store->db);
    /* With this, SQLite reads a file that is shorter than its header says. */
    db_script(store, "PRAGMA writable_schema = ON");
    if (settings_checksum(store) != db_meta(store, "settings_checksum") &&
        checksum_vfs_is_active(store->db))
        db_damaged(store, "its root and settings fail their checksum");
    /* The lost run may have changed the settings. */
    log_guard_check(store, log_guard_read(store));
    return store;
}
