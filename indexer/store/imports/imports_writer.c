#include "store/imports/imports_writer.h"

#include "store/imports/imports_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The next state of an imports file, in a write transaction. */
struct imports_change {
    struct replacement *replacement;
    struct store *old;  /* the file that it replaces, or NULL */
    struct store *next; /* starts as a copy */
};
DEFINE_VECTOR(change_vector, struct imports_change)

/* Copies `original`, or the old file if that is NULL. End the change even if this fails. */
static bool change_begin(struct imports_change *change, const struct store *index, const char *path,
                         struct store *original, GError **error)
{
    *change = (struct imports_change){0};
    /* Beside a snapshot, it is also as private as that. */
    g_autofree char *beside = g_strndup(path, strlen(path) - strlen(IMPORTS_SUFFIX));
    struct readers allowed =
        readers_common(readers_of_path(index->path, path), readers_of_copy(beside));
    g_autofree char *real_path = store_real_path(path);
    path = real_path;
    if (!original && access(path, W_OK) != 0 && errno != ENOENT)
        return fail(error, ERROR_FAILED, "cannot write the imports file %s: %s", path,
                    g_strerror(errno));
    change->replacement = replacement_new(path, allowed, REPLACE_DATABASE_IN_TURN, error);
    if (!change->replacement || !imports_open_path(path, &change->old, error))
        return false;
    change->next = db_open_replacement(&imports_schema, original ? original : change->old,
                                       change->replacement, error);
    if (change->next)
        db_write(change->next);
    return change->next != NULL;
}

/* Commits it if all is `ok` so far. */
static bool change_end(struct imports_change *change, bool ok, GError **error)
{
    if (ok)
        db_commit(change->next);
    ok = ok && db_check(change->next, error);
    store_close(change->next);
    store_close(change->old);
    ok = ok && replacement_commit(change->replacement, error);
    replacement_free(change->replacement);
    return ok;
}

static void choose_where_none_is(struct store *imports)
{
    db_run(imports, "UPDATE import SET chosen = 1 WHERE id IN"
                    " (SELECT max(id) FROM import GROUP BY kind HAVING NOT max(chosen))");
}

static void drop(struct store *imports, int64_t id)
{
    db_run(imports, "DELETE FROM file WHERE import = ?", INT(id));
    db_run(imports, "DELETE FROM record WHERE id = ?", INT(id));
    db_run(imports, "DELETE FROM import WHERE id = ?", INT(id));
    choose_where_none_is(imports);
}

static void choose(struct store *imports, int64_t id, enum import_kind kind)
{
    db_run(imports, "UPDATE import SET chosen = (id = ?) WHERE kind = ?", INT(id), INT(kind));
}

static void put_file(struct store *imports, int64_t id, const struct import_file *file)
{
    const struct tally *tallies = file->tallies;
    struct slice hash = {(const char *)file->hash.bytes, sizeof file->hash.bytes};
    struct slice record = {g_bytes_get_data(file->record, NULL), g_bytes_get_size(file->record)};
    db_run(imports, "INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", INT(id),
           BLOB(slice_of(file->path)), BLOB(hash), TEXT(file->stale), INT(tallies[0].hit),
           INT(tallies[0].total), INT(tallies[1].hit), INT(tallies[1].total), INT(tallies[2].hit),
           INT(tallies[2].total), BLOB(record));
}

static int64_t id_named(struct store *imports, const char *name)
{
    return db_integer(imports, "SELECT id FROM import WHERE name = ?", TEXT(name));
}

static int64_t insert(struct store *imports, const struct import *import, struct slice record,
                      const import_file_vector *files)
{
    db_run(imports, "INSERT INTO import VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, 0)",
           TEXT(import->name), INT(import->kind), TEXT(import->format), TEXT(import->label),
           INT(import->date), INT(files->count), INT(import->cost));
    int64_t id = sqlite3_last_insert_rowid(imports->db);
    db_run(imports, "INSERT INTO record VALUES (?, ?)", INT(id), BLOB(record));
    for (size_t i = 0; i < files->count; i++)
        put_file(imports, id, &files->items[i]);
    return id;
}

bool imports_put(const struct store *index, const struct import *import, struct slice record,
                 const import_file_vector *files, bool *has_replaced, GError **error)
{
    g_autofree char *path = imports_path(index);
    struct imports_change change;
    bool ok = change_begin(&change, index, path, NULL, error);
    if (ok) {
        int64_t old = id_named(change.next, import->name);
        *has_replaced = old != 0;
        drop(change.next, old);
        choose(change.next, insert(change.next, import, record, files), import->kind);
    }
    return change_end(&change, ok, error);
}

bool imports_choose(const struct store *index, const struct import *import, GError **error)
{
    g_autofree char *path = imports_path(index);
    struct imports_change change;
    bool ok = change_begin(&change, index, path, NULL, error);
    if (ok) {
        imports_require(change.next, import);
        choose(change.next, import->id, import->kind);
    }
    return change_end(&change, ok, error);
}

bool imports_remove(const struct store *index, const struct import *import, GError **error)
{
    g_autofree char *path = imports_path(index);
    struct imports_change change;
    bool ok = change_begin(&change, index, path, NULL, error);
    if (ok) {
        imports_require(change.next, import);
        drop(change.next, import->id);
    }
    return change_end(&change, ok, error);
}

static bool has_same(struct store *imports, const struct import *import)
{
    return db_integer(imports, "SELECT 1 FROM import WHERE name = ? AND date = ?",
                      TEXT(import->name), INT(import->date));
}

/* Format 1 does not mark copies, but they keep their ids. If the index has imported nothing since
 * the snapshot, every id that it has ever used is therefore a copy's. Gives the last, or 0. */
static int64_t last_copied_id(const struct imports_change *change)
{
    g_autoptr(import_vector) list = imports_list(change->next, NULL);
    for (size_t i = 0; list && i < list->count; i++)
        if (!has_same(change->old, &list->items[i]))
            return 0;
    return db_integer(change->next, "SELECT seq FROM sqlite_sequence WHERE name = 'import'");
}

static bool is_copy(const struct imports_change *change, const struct import *import,
                    int64_t last_copied)
{
    if (change->old->format == 1)
        return import->id <= last_copied || has_same(change->next, import);
    return db_integer(change->old, "SELECT copied FROM import WHERE id = ?", INT(import->id));
}

static bool keep_import(const struct imports_change *change, const struct import *import,
                        GError **error)
{
    char after_all[PATH_MAX];
    memset(after_all, 0xff, sizeof after_all);
    struct slice end = {after_all, sizeof after_all};
    g_autoptr(import_file_vector) files =
        imports_files(change->old, import, slice_of(""), end, true, error);
    g_autoptr(GBytes) record = files ? imports_record(change->old, import, error) : NULL;
    if (!record)
        return false;
    struct slice bytes = {g_bytes_get_data(record, NULL), g_bytes_get_size(record)};
    int64_t id = insert(change->next, import, bytes, files);
    if (import->is_chosen)
        choose(change->next, id, import->kind);
    return true;
}

static bool keep_own_imports(const struct imports_change *change, GPtrArray *replaced,
                             GError **error)
{
    g_autoptr(import_vector) list = imports_list(change->old, error);
    int64_t last_copied = last_copied_id(change);
    for (size_t i = 0; list && i < list->count; i++) {
        const struct import *import = &list->items[i];
        if (is_copy(change, import, last_copied))
            continue;
        if (id_named(change->next, import->name))
            g_ptr_array_add(replaced, g_strdup(import->name));
        else if (!keep_import(change, import, error))
            return false;
    }
    choose_where_none_is(change->next);
    return list && db_check(change->old, error);
}

static bool copy_to(const struct store *index, struct store *imports, const char *path,
                    GPtrArray *replaced, GError **error)
{
    struct imports_change change;
    bool ok = change_begin(&change, index, path, imports, error);
    if (ok)
        db_run(change.next, "UPDATE import SET copied = 1");
    ok = ok && (!change.old || keep_own_imports(&change, replaced, error));
    return change_end(&change, ok, error);
}

bool imports_copy(const struct store *index, const char *snapshot_path, GPtrArray *replaced,
                  GError **error)
{
    struct store *imports;
    if (!imports_open(index, &imports, error))
        return false;
    if (!imports)
        return true;
    g_autofree char *path = g_strconcat(snapshot_path, IMPORTS_SUFFIX, NULL);
    struct stat target;
    bool ok = true;
    /* A snapshot of a snapshot may take its place, and then has its imports already. */
    if (stat(path, &target) != 0 || target.st_dev != imports->device ||
        target.st_ino != imports->inode)
        ok = copy_to(index, imports, path, replaced, error);
    store_close(imports);
    return ok;
}
