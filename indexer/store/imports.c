#include "store/imports.h"

#include "base/count.h"
#include "store/reading.h"

#define APPLICATION 0x5358544d /* "SXTM" */
#define FORMAT 1

static const struct db_kind imports_kind = {
    .noun = "imports file",
    .when_damaged = "restore it from a copy, or delete it and import again",
};

static const char schema[] =
    "CREATE TABLE import(id INTEGER PRIMARY KEY AUTOINCREMENT, name UNIQUE, kind, format, label,"
    " date, files, cost, chosen);"
    "CREATE TABLE record(id INTEGER PRIMARY KEY, data);"
    "CREATE TABLE file(import, path, hash, stale, lines_hit, lines, functions_hit, functions,"
    " branches_hit, branches, data, UNIQUE(import, path));"
    "PRAGMA application_id = " G_STRINGIFY(APPLICATION) ";";

void import_clear(struct import *import)
{
    g_clear_pointer(&import->name, g_free);
    g_clear_pointer(&import->format, g_free);
    g_clear_pointer(&import->label, g_free);
}

static void clear_import(void *import)
{
    import_clear(import);
}

static void clear_file(void *item)
{
    struct import_file *file = item;
    g_free(file->path);
    g_free(file->stale);
    g_bytes_unref(file->record);
}

GArray *import_file_list_new(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct import_file));
    g_array_set_clear_func(files, clear_file);
    return files;
}

/* A file whose first import has not been committed has no tables yet. */
static bool is_blank(struct store *imports)
{
    return db_integer(imports, "PRAGMA schema_version") == 0;
}

static bool check_identity(struct store *imports, GError **error)
{
    bool blank = is_blank(imports);
    int64_t application = db_integer(imports, "PRAGMA application_id");
    int64_t format = db_integer(imports, "PRAGMA user_version");
    if (!db_check(imports, error))
        return false;
    if (!blank && application != APPLICATION)
        return fail(error, ERROR_FOREIGN, "%s is not a sextant imports file", imports->path);
    return blank || format == FORMAT ||
           fail(error, ERROR_FOREIGN,
                "%s has format %" G_GINT64_FORMAT
                ", from a newer sextant; this one reads format %d",
                imports->path, format, FORMAT);
}

static bool open_beside(const char *index_path, bool may_create, struct store **imports,
                        GError **error)
{
    g_autofree char *path = g_strconcat(index_path, IMPORTS_SUFFIX, NULL);
    g_autoptr(GError) failure = NULL;
    /* Readers too ask to write, so that they can roll back an import that was killed. SQLite
     * settles for reading where it may do no more. */
    int flags = SQLITE_OPEN_READWRITE | (may_create ? SQLITE_OPEN_CREATE : 0);
    *imports = db_open_as(&imports_kind, path, flags, &failure);
    if (*imports && !check_identity(*imports, &failure))
        g_clear_pointer(imports, store_close);
    if (!failure || failure->code == ERROR_NO_INDEX)
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

bool imports_open(const struct store *index, bool may_create, struct store **imports,
                  GError **error)
{
    /* SQLite has resolved the links in this name. */
    return open_beside(sqlite3_db_filename(index->db, "main"), may_create, imports, error);
}

bool imports_check_replaceable(const char *index_path, GError **error)
{
    struct store *imports;
    bool ok = open_beside(index_path, false, &imports, error);
    store_close(imports);
    return ok;
}

static char *column_string(sqlite3_stmt *row, int column)
{
    struct slice value = db_column(row, column);
    return g_strndup(value.data, value.length);
}

static uint64_t column_count(sqlite3_stmt *row, int column)
{
    return (uint64_t)MAX(0, sqlite3_column_int64(row, column));
}

static GBytes *column_bytes(sqlite3_stmt *row, int column)
{
    struct slice value = db_column(row, column);
    return g_bytes_new(value.data, value.length);
}

GArray *imports_list(struct store *imports, GError **error)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(struct import));
    g_array_set_clear_func(list, clear_import);
    sqlite3_stmt *rows =
        is_blank(imports)
            ? NULL
            : db_query(imports, "SELECT id, name, kind, format, label, date, files, cost, chosen"
                                " FROM import ORDER BY name");
    while (db_next(imports, rows)) {
        struct import import = {
            .id = sqlite3_column_int64(rows, 0),
            .name = column_string(rows, 1),
            .kind = sqlite3_column_int(rows, 2) ? IMPORT_PROFILE : IMPORT_COVERAGE,
            .format = column_string(rows, 3),
            .label = column_string(rows, 4),
            .date = sqlite3_column_int64(rows, 5),
            .files = sqlite3_column_int64(rows, 6),
            .cost = column_count(rows, 7),
            .is_chosen = sqlite3_column_int(rows, 8),
        };
        g_array_append_val(list, import);
    }
    return db_check(imports, error) ? g_steal_pointer(&list) : NULL;
}

static void require(struct store *imports, const struct import *import)
{
    if (!db_integer(imports, "SELECT 1 FROM import WHERE id = ?", INT(import->id)) &&
        !imports->error)
        g_set_error(&imports->error, SEXTANT_ERROR, ERROR_FAILED,
                    "the import '%s' has just been replaced or removed; ask again", import->name);
}

static bool finish(struct store *imports, GError **error)
{
    db_commit(imports);
    return db_check(imports, error);
}

static struct import_file file_of_row(sqlite3_stmt *row, bool with_record)
{
    struct import_file file = {.path = column_string(row, 0),
                               .stale = db_column_dup(row, 2),
                               .record = with_record ? column_bytes(row, 9) : NULL};
    struct slice hash = db_column(row, 1);
    memcpy(file.hash.bytes, hash.data, MIN(hash.length, sizeof file.hash.bytes));
    for (int i = 0; i < TALLY_COUNT; i++)
        file.tallies[i] =
            (struct tally){column_count(row, 3 + 2 * i), column_count(row, 4 + 2 * i)};
    return file;
}

GArray *imports_files(struct store *imports, const struct import *import, struct slice from,
                      struct slice to, bool with_records, GError **error)
{
    g_autoptr(GArray) files = import_file_list_new();
    db_run(imports, "BEGIN");
    require(imports, import);
    sqlite3_stmt *rows =
        db_query(imports,
                 "SELECT path, hash, stale, lines_hit, lines, functions_hit, functions,"
                 " branches_hit, branches, iif(?4, data, NULL) FROM file"
                 " WHERE import = ?1 AND path >= ?2 AND path < ?3 ORDER BY path",
                 INT(import->id), BLOB(from), BLOB(to), INT(with_records));
    while (db_next(imports, rows)) {
        struct import_file file = file_of_row(rows, with_records);
        g_array_append_val(files, file);
    }
    return finish(imports, error) ? g_steal_pointer(&files) : NULL;
}

GBytes *imports_record(struct store *imports, const struct import *import, GError **error)
{
    db_run(imports, "BEGIN");
    require(imports, import);
    sqlite3_stmt *row = db_query(imports, "SELECT data FROM record WHERE id = ?", INT(import->id));
    g_autoptr(GBytes) record = db_next(imports, row) ? column_bytes(row, 0) : g_bytes_new("", 0);
    return finish(imports, error) ? g_steal_pointer(&record) : NULL;
}

static void drop(struct store *imports, int64_t id)
{
    db_run(imports, "DELETE FROM file WHERE import = ?", INT(id));
    db_run(imports, "DELETE FROM record WHERE id = ?", INT(id));
    db_run(imports, "DELETE FROM import WHERE id = ?", INT(id));
    db_run(imports, "UPDATE import SET chosen = 1 WHERE id IN"
                    " (SELECT max(id) FROM import GROUP BY kind HAVING NOT max(chosen))");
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

bool imports_put(struct store *imports, const struct import *import, struct slice record,
                 const GArray *files, bool *has_replaced, GError **error)
{
    /* Without spilling, readers wait only for the commit. */
    db_script(imports, "PRAGMA cache_spill = OFF; PRAGMA secure_delete = OFF");
    if (is_blank(imports))
        db_script(imports, "PRAGMA auto_vacuum = FULL");
    db_write(imports);
    if (!db_integer(imports, "PRAGMA application_id")) {
        db_script(imports, schema);
        db_script(imports, "PRAGMA user_version = " G_STRINGIFY(FORMAT));
    }
    int64_t old = db_integer(imports, "SELECT id FROM import WHERE name = ?", TEXT(import->name));
    *has_replaced = old != 0;
    drop(imports, old);
    db_run(imports, "INSERT INTO import VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0)", TEXT(import->name),
           INT(import->kind), TEXT(import->format), TEXT(import->label), INT(import->date),
           INT(files->len), INT(import->cost));
    int64_t id = sqlite3_last_insert_rowid(imports->db);
    db_run(imports, "INSERT INTO record VALUES (?, ?)", INT(id), BLOB(record));
    for (guint i = 0; i < files->len; i++)
        put_file(imports, id, &g_array_index(files, struct import_file, i));
    choose(imports, id, import->kind);
    return finish(imports, error);
}

bool imports_choose(struct store *imports, const struct import *import, GError **error)
{
    db_write(imports);
    require(imports, import);
    choose(imports, import->id, import->kind);
    return finish(imports, error);
}

bool imports_remove(struct store *imports, const struct import *import, GError **error)
{
    db_write(imports);
    require(imports, import);
    drop(imports, import->id);
    return finish(imports, error);
}

bool imports_copy(struct store *imports, const char *path, GError **error)
{
    db_run(imports, "VACUUM INTO ?", TEXT(path));
    return db_check(imports, error);
}

bool store_content_hash(struct store *index, int64_t content, struct content_hash *hash,
                        GError **error)
{
    store_resume(index);
    *hash = (struct content_hash){0};
    sqlite3_stmt *row = db_query(index, "SELECT hash FROM content WHERE id = ?", INT(content));
    if (db_next(index, row) && db_column(row, 0).length == sizeof hash->bytes)
        memcpy(hash->bytes, db_column(row, 0).data, sizeof hash->bytes);
    sqlite3_reset(row);
    return db_check(index, error);
}
