#include "store/views.h"

#include "store/reading.h"
#include "store/text_record.h"
#include "store/view_rows.h"

bool store_has_views(struct store *store)
{
    store_resume(store);
    return db_meta(store, "precise_files") > 0;
}

void view_unpack(struct store *store, sqlite3_stmt *row, byte_vector *views)
{
    struct slice packed = db_column(row, 1);
    unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.length);
    if (size > 0 && size <= TEXT_SIZE_MAX) {
        vector_reserve(views, views->count + size);
        uint8_t *view = views->items + views->count;
        if (ZSTD_decompress(view, size, packed.data, packed.length) == size &&
            (int64_t)XXH3_64bits(view, size) == sqlite3_column_int64(row, 0)) {
            views->count += size;
            return;
        }
    }
    db_damaged(store, "a record of the compiler's facts cannot be read");
}

void views_of_path(struct store *store, int64_t generation, const char *path, byte_vector *views)
{
    sqlite3_stmt *rows =
        db_query(store,
                 "SELECT view.hash, data FROM input CROSS JOIN view ON view.id ="
                 " view WHERE" IN_GENERATION "AND path = ?2 AND view > 0 ORDER BY view.hash",
                 INT(generation), BLOB(slice_of(path)));
    while (db_next(store, rows))
        view_unpack(store, rows, views);
}

bool store_read_views(struct store *store, const struct indexed_file *file, byte_vector *views,
                      GError **error)
{
    store_resume(store);
    views->count = 0;
    views_of_path(store, store->generation, file->path, views);
    return db_check(store, error);
}

static bool files_by_key(struct store *store, struct db_value key, unsigned flags, GArray *files,
                         GError **error)
{
    store_resume(store);
    sqlite3_stmt *rows =
        db_query(store,
                 "SELECT file.path, file.content, size, mtime, language, flags FROM view_key"
                 " CROSS JOIN input ON input.view = view_key.view"
                 " CROSS JOIN file ON file.path = input.path"
                 " WHERE key = ?2 AND flags & ?3 AND ?1 BETWEEN input.first AND input.last"
                 " AND ?1 BETWEEN file.first AND file.last",
                 INT(store->generation), key, INT(flags));
    while (db_next(store, rows)) {
        struct indexed_file file = {db_column_dup(rows, 0),
                                    sqlite3_column_int64(rows, 1),
                                    sqlite3_column_int64(rows, 2),
                                    sqlite3_column_int64(rows, 3),
                                    language_named(db_column(rows, 4)),
                                    (unsigned)sqlite3_column_int(rows, 5)};
        g_array_append_val(files, file);
    }
    return db_check(store, error);
}

bool store_files_naming(struct store *store, struct slice name, unsigned flags, GArray *files,
                        GError **error)
{
    return files_by_key(store, BLOB(name), flags, files, error);
}

bool store_files_mangling(struct store *store, struct slice mangled, GArray *files, GError **error)
{
    return files_by_key(store, INT(mangled_key(mangled)), ~0U, files, error);
}

bool store_files_deriving(struct store *store, uint64_t entity, GArray *files, GError **error)
{
    return files_by_key(store, INT(entity), ~0U, files, error);
}

bool store_view_names(struct store *store, const char *prefix, unsigned flags, size_t limit,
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

static void problem_clear(void *data)
{
    struct unit_problem *problem = data;
    g_free(problem->path);
    g_free(problem->reason);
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
        .problems = g_array_new(FALSE, FALSE, sizeof(struct unit_problem)),
    };
    g_array_set_clear_func(status->problems, problem_clear);
    if (!has_view_tables(store))
        return db_check(store, error);
    status->units = db_integer(store, "SELECT count(*) FROM unit");
    sqlite3_stmt *rows = db_query(store, "SELECT DISTINCT path, problem, outcome FROM unit"
                                         " WHERE problem NOT NULL ORDER BY path, problem");
    while (db_next(store, rows)) {
        struct unit_problem problem = {db_column_dup(rows, 0), db_column_dup(rows, 1),
                                       sqlite3_column_int(rows, 2)};
        g_array_append_val(status->problems, problem);
    }
    return db_check(store, error);
}

void precision_status_clear(struct precision_status *status)
{
    g_clear_pointer(&status->version, g_free);
    g_clear_pointer(&status->missing, g_free);
    g_clear_pointer(&status->problems, g_array_unref);
}
