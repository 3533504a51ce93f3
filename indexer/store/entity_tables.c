#include "store/entity_tables.h"

#include "store/database.h"
#include "store/entity_table_rows.h"
#include "store/records/text_record.h"

bool store_has_entity_tables(struct store *store)
{
    store_resume(store);
    return db_meta(store, "precise_files") > 0;
}

void entity_table_unpack(struct store *store, sqlite3_stmt *row, byte_vector *entity_tables)
{
    struct slice packed = db_column(row, 1);
    unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.length);
    if (size > 0 && size <= TEXT_SIZE_MAX) {
        vector_reserve(entity_tables, entity_tables->count + size);
        uint8_t *entity_table = entity_tables->items + entity_tables->count;
        if (ZSTD_decompress(entity_table, size, packed.data, packed.length) == size &&
            (int64_t)XXH3_64bits(entity_table, size) == sqlite3_column_int64(row, 0)) {
            entity_tables->count += size;
            return;
        }
    }
    db_damaged(store, "a record of the compiler's facts cannot be read");
}

void entity_tables_of_path(struct store *store, int64_t generation, const char *path,
                           byte_vector *entity_tables)
{
    sqlite3_stmt *rows =
        db_query(store,
                 "SELECT view.hash, data FROM input CROSS JOIN view ON view.id ="
                 " view WHERE" IN_GENERATION "AND path = ?2 AND view > 0 ORDER BY view.hash",
                 INT(generation), BLOB(slice_of(path)));
    while (db_next(store, rows))
        entity_table_unpack(store, rows, entity_tables);
}

bool store_read_entity_tables(struct store *store, const struct indexed_file *file,
                              byte_vector *entity_tables, GError **error)
{
    store_resume(store);
    entity_tables->count = 0;
    entity_tables_of_path(store, store->generation, file->path, entity_tables);
    return db_check(store, error);
}

static bool files_by_key(struct store *store, struct db_value key, unsigned flags,
                         file_vector *files, GError **error)
{
    store_resume(store);
    sqlite3_stmt *rows =
        db_query(store,
                 "SELECT" FILE_COLUMNS ", flags FROM view_key"
                 " CROSS JOIN input ON input.view = view_key.view"
                 " CROSS JOIN file ON file.path = input.path"
                 " WHERE key = ?2 AND flags & ?3 AND ?1 BETWEEN input.first AND input.last"
                 " AND ?1 BETWEEN file.first AND file.last",
                 INT(store->generation), key, INT(flags));
    while (db_next(store, rows))
        *vector_push(files) = store_file_in_row(store, rows, (unsigned)sqlite3_column_int(rows, 7));
    return db_check(store, error);
}

bool store_files_naming(struct store *store, struct slice name, unsigned flags, file_vector *files,
                        GError **error)
{
    return files_by_key(store, BLOB(name), flags, files, error);
}

bool store_files_mangling(struct store *store, struct slice mangled, file_vector *files,
                          GError **error)
{
    return files_by_key(store, INT(mangled_key(mangled)), ~0U, files, error);
}

bool store_files_deriving(struct store *store, uint64_t entity, file_vector *files, GError **error)
{
    return files_by_key(store, INT(entity), ~0U, files, error);
}

bool store_entity_names(struct store *store, const char *prefix, unsigned flags, size_t limit,
                        GPtrArray *names, GError **error)
{
    store_resume(store);
    g_autofree char *end = g_strconcat(prefix, "\xff", NULL);
    sqlite3_stmt *rows = db_query(
        store,
        "SELECT DISTINCT key FROM view_key WHERE key >= ?2 AND key < ?3 AND flags & ?4 AND EXISTS"
        " (SELECT 1 FROM input WHERE" IN_GENERATION "AND view = view_key.view) ORDER BY key"
        " LIMIT ?5",
        INT(store->generation), BLOB(slice_of(prefix)), BLOB(slice_of(end)), INT(flags),
        INT(limit ? (int64_t)limit : -1));
    while (db_next(store, rows))
        g_ptr_array_add(names, db_column_dup(rows, 0));
    return db_check(store, error);
}

bool store_precision_status(struct store *store, struct precision_status *status, GError **error)
{
    store_resume(store);
    *status = (struct precision_status){
        .parsed = db_meta(store, "units_parsed"),
        .files = db_meta(store, "precise_files"),
        .tokens = db_meta(store, "precise_tokens"),
        .version = db_meta_string(store, "clang_version"),
        .missing = db_meta_string(store, "clang_missing"),
        .problems = unit_problem_vector_new(),
    };
    if (!has_entity_schema(store))
        return db_check(store, error);
    status->units = db_integer(store, "SELECT count(*) FROM unit");
    sqlite3_stmt *rows = db_query(store, "SELECT DISTINCT path, problem, outcome FROM unit"
                                         " WHERE problem NOT NULL ORDER BY path, problem");
    while (db_next(store, rows)) {
        struct unit_problem problem = {db_column_dup(rows, 0), db_column_dup(rows, 1),
                                       sqlite3_column_int(rows, 2)};
        *vector_push(status->problems) = problem;
    }
    return db_check(store, error);
}

void precision_status_clear(struct precision_status *status)
{
    g_clear_pointer(&status->version, g_free);
    g_clear_pointer(&status->missing, g_free);
    g_clear_pointer(&status->problems, unit_problem_vector_free);
}
