#include "store/writing/snapshot.h"

#include "store/database.h"
#include "store/imports/imports_writer.h"
#include "store/writing/check.h"
#include "store/writing/salvage.h"
#include "store/writing/writer.h"

#include <unistd.h>

/* Readers would apply the log of an index that is updated in place to whatever replaced it. */
static bool check_replaceable(const char *path, GError **error)
{
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    if (access(log, F_OK) == 0)
        return fail(error, ERROR_FOREIGN,
                    "%s is, or was, a database that is updated in place; choose another name",
                    path);
    return writer_may_replace(path, STORE_INDEX, NULL) ||
           fail(error, ERROR_FOREIGN,
                "%s exists and is not an earlier snapshot; remove it or choose another name", path);
}

static bool write_copy(struct store *store, const struct replacement *replacement, const char *root,
                       GError **error)
{
    store_pause(store);
    struct store *copy = db_open_replacement(&index_schema, store, replacement, error);
    if (!copy)
        return false;
    /* It may have been relative to the index. */
    db_set_meta(copy, "root", TEXT(root));
    store_sum_settings(copy);
    bool ok = writer_compact(copy, error);
    store_close(copy);
    return ok;
}

bool store_snapshot(struct store *store, const char *path, GPtrArray *replaced_imports,
                    GError **error)
{
    if (!*path)
        return fail(error, ERROR_INVALID, "a snapshot needs a file name");
    g_autofree char *root = store_root(store, error);
    if (!root || !check_replaceable(path, error))
        return false;
    /* A copy would give whatever damage there is the checksums that format 1 lacks. */
    struct check_totals totals;
    if (store->format == 1 && !store_check(store, &totals, error))
        return false;
    struct replacement *replacement =
        replacement_new(path, readers_of_path(store->path, path), REPLACE_DATABASE, error);
    /* The check again, since writing may have taken minutes. */
    bool ok = replacement && write_copy(store, replacement, root, error) &&
              check_replaceable(path, error) &&
              imports_copy(store, path, replaced_imports, error) &&
              replacement_commit(replacement, error);
    replacement_free(replacement);
    return ok;
}
