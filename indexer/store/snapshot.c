#include "store/snapshot.h"

#include "store/database.h"
#include "store/imports.h"
#include "store/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool fail_to_write(const char *path, GError **error)
{
    return fail(error, ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
}

/* Readers would apply the log of an index that is updated in place to whatever replaced it. */
static bool check_replaceable(const char *path, GError **error)
{
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    if (access(log, F_OK) == 0)
        return fail(error, ERROR_FOREIGN,
                    "%s is, or was, a database that is updated in place; choose another name",
                    path);
    return writer_may_replace(path, NULL) ||
           fail(error, ERROR_FOREIGN,
                "%s exists and is not an earlier snapshot; remove it or choose another name", path);
}

static bool compact(const char *draft, const char *root, GError **error)
{
    struct store *copy = db_open(draft, SQLITE_OPEN_READWRITE, error);
    if (!copy)
        return false;
    /* No journal: a draft that fails is thrown away. */
    db_script(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
    /* It may have been relative to the index. */
    db_set_meta(copy, "root", TEXT(root));
    bool ok = writer_compact(copy, error);
    store_close(copy);
    return ok;
}

static bool move_into_place(int file, const char *draft, const char *path, GError **error)
{
    if (fsync(file) != 0)
        return fail_to_write(path, error);
    if (rename(draft, path) != 0)
        return fail_to_write(path, error);
    g_autofree char *folder_path = g_path_get_dirname(draft);
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (folder >= 0 && fsync(folder) == 0) || fail_to_write(path, error);
    if (folder >= 0)
        close(folder);
    return ok;
}

/* Gives a descriptor of a new file beside `path`, or -1. The caller frees its name. */
static int open_draft(const char *path, char **draft)
{
    /* Absolute, so that SQLite takes no name for a URI. */
    g_autofree char *working = g_path_is_absolute(path) ? g_strdup("") : g_get_current_dir();
    *draft = g_strconcat(working, *working ? "/" : "", path, ".partial-XXXXXX", NULL);
    return g_mkstemp_full(*draft, O_RDWR | O_CLOEXEC, 0666);
}

/* Where the index has none, any that were imported into the snapshot stay. */
static bool copy_imports(struct store *store, const char *snapshot_path, GError **error)
{
    struct store *imports;
    if (!imports_open(store, false, &imports, error))
        return false;
    if (!imports)
        return true;
    g_autofree char *path = g_strconcat(snapshot_path, IMPORTS_SUFFIX, NULL);
    g_autofree char *draft = NULL;
    int file = open_draft(path, &draft);
    bool ok = (file >= 0 || fail_to_write(path, error)) &&
              imports_check_replaceable(snapshot_path, error) &&
              imports_copy(imports, draft, error) && move_into_place(file, draft, path, error);
    store_close(imports);
    if (file >= 0)
        close(file);
    if (!ok)
        unlink(draft);
    return ok;
}

bool store_snapshot(struct store *store, const char *path, GError **error)
{
    if (!*path)
        return fail(error, ERROR_INVALID, "a snapshot needs a file name");
    g_autofree char *root = store_root(store, error);
    if (!root || !check_replaceable(path, error))
        return false;
    g_autofree char *draft = NULL;
    int file = open_draft(path, &draft);
    if (file < 0)
        return fail_to_write(path, error);
    store_pause(store);
    /* SQLite reads it all in one transaction of its own, so updates can go on meanwhile. */
    db_run(store, "VACUUM INTO ?", TEXT(draft));
    bool ok = db_check(store, error) && compact(draft, root, error);
    if (!ok)
        g_prefix_error(error, "cannot write %s: ", path);
    /* The check again, since writing may have taken minutes. */
    ok = ok && check_replaceable(path, error) && copy_imports(store, path, error) &&
         move_into_place(file, draft, path, error);
    close(file);
    if (!ok)
        unlink(draft);
    return ok;
}
