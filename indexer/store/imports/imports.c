#include "store/imports/imports.h"

#include "store/database.h"
#include "store/imports/imports_file.h"
#include "util/count.h"

void import_clear(struct import *import)
{
    g_clear_pointer(&import->name, g_free);
    g_clear_pointer(&import->format, g_free);
    g_clear_pointer(&import->label, g_free);
}

char *imports_path(const struct store *index)
{
    /* SQLite has resolved the links in this name. */
    return g_strconcat(sqlite3_db_filename(index->db, "main"), IMPORTS_SUFFIX, NULL);
}

bool imports_open_path(const char *path, struct store **imports, GError **error)
{
    g_autoptr(GError) failure = NULL;
    /* Format 1 was changed in place. Readers ask to write, so that they can roll back an import
     * that was killed; SQLite settles for reading where it may do no more. */
    *imports = db_open_as(&imports_schema, path, SQLITE_OPEN_READWRITE, &failure);
    if (*imports && !db_integer(*imports, "SELECT count(*) FROM sqlite_master"))
        db_damaged(*imports, "it is empty");
    if (*imports && !db_check_identity(*imports, &failure))
        g_clear_pointer(imports, store_close);
    if (!failure || failure->code == ERROR_NO_INDEX)
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

bool imports_open(const struct store *index, struct store **imports, GError **error)
{
    g_autofree char *path = imports_path(index);
    return imports_open_path(path, imports, error);
}

static char *column_string(sqlite3_stmt *row, int column)
{
    struct slice value = db_column(row, column);
    return slice_dup(value);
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

import_vector *imports_list(struct store *imports, GError **error)
{
    g_autoptr(import_vector) list = import_vector_new();
    sqlite3_stmt *rows =
        db_query(imports, "SELECT id, name, kind, format, label, date, files, cost, chosen"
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
        *vector_push(list) = import;
    }
    return db_check(imports, error) ? g_steal_pointer(&list) : NULL;
}

void imports_require(struct store *imports, const struct import *import)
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

import_file_vector *imports_files(struct store *imports, const struct import *import,
                                  struct slice from, struct slice to, bool with_records,
                                  GError **error)
{
    g_autoptr(import_file_vector) files = import_file_vector_new();
    db_run(imports, "BEGIN");
    imports_require(imports, import);
    sqlite3_stmt *rows =
        db_query(imports,
                 "SELECT path, hash, stale, lines_hit, lines, functions_hit, functions,"
                 " branches_hit, branches, iif(?4, data, NULL) FROM file"
                 " WHERE import = ?1 AND path >= ?2 AND path < ?3 ORDER BY path",
                 INT(import->id), BLOB(from), BLOB(to), INT(with_records));
    while (db_next(imports, rows)) {
        struct import_file file = file_of_row(rows, with_records);
        *vector_push(files) = file;
    }
    return finish(imports, error) ? g_steal_pointer(&files) : NULL;
}

GBytes *imports_record(struct store *imports, const struct import *import, GError **error)
{
    db_run(imports, "BEGIN");
    imports_require(imports, import);
    sqlite3_stmt *row = db_query(imports, "SELECT data FROM record WHERE id = ?", INT(import->id));
    g_autoptr(GBytes) record = db_next(imports, row) ? column_bytes(row, 0) : g_bytes_new("", 0);
    return finish(imports, error) ? g_steal_pointer(&record) : NULL;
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
