#include "store/writing/upgrade.h"

#include "store/database.h"
#include "store/vfs/checksum_vfs.h"
#include "store/writing/check.h"
#include "store/writing/salvage.h"

/* Rewrites every page, with room for its checksum. */
static void add_checksums(struct store *store)
{
    store_sum_settings(store);
    db_commit(store);
    /* SQLite first builds a whole copy, which may fit neither in memory nor in /var/tmp. */
    g_autofree char *folder = g_path_get_dirname(store->path);
    sqlite3_temp_directory = folder;
    checksum_vfs_start(store->db);
    db_script(store, "PRAGMA temp_store = FILE; VACUUM");
    sqlite3_temp_directory = NULL;
}

bool store_upgrade(struct store *store, GError **error)
{
    /* A killed upgrade may have got that far. */
    if (!checksum_vfs_is_active(store->db)) {
        /* Damage that is there now would otherwise get a good checksum. */
        struct check_totals totals;
        if (!store_check(store, &totals, error))
            return false;
        add_checksums(store);
    }
    db_script(store, index_schema.upgrade_sql);
    if (db_check(store, error))
        return true;
    g_prefix_error(error, "cannot upgrade from format 1, which needs free space for two more "
                          "copies of the index: ");
    return false;
}
