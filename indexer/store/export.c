#include "store/export.h"

#include "store/diagnosis.h"
#include "store/vfs/descriptor_vfs.h"
#include "util/replacement.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORT_APPLICATION_ID 0x53585445 /* "SXTE" */

enum { APPLICATION_ID_OFFSET = 68 }; /* in SQLite's file header */

#define SET_APPLICATION_ID "PRAGMA application_id = " G_STRINGIFY(EXPORT_APPLICATION_ID) ";"

/* No journal: an export that fails is thrown away. */
static const char schema[] =
    "PRAGMA journal_mode = OFF;" SET_APPLICATION_ID "PRAGMA user_version = 1;"
    "BEGIN;"
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL, language TEXT NOT NULL,"
    " size INTEGER NOT NULL, lines INTEGER NOT NULL);"
    "CREATE TABLE occurrences (file INTEGER NOT NULL REFERENCES files, name TEXT NOT NULL,"
    " line INTEGER NOT NULL, \"column\" INTEGER NOT NULL, role TEXT NOT NULL, kind TEXT,"
    " scope TEXT, qualified_scope TEXT, macro TEXT, conditions TEXT NOT NULL,"
    " access TEXT NOT NULL, precise INTEGER NOT NULL);";

struct export_writer {
    struct replacement *replacement;
    sqlite3 *database;
    sqlite3_stmt *insert_file, *insert_occurrence;
    int64_t file_id;
};

/* Reads the header itself: SQLite might recover or add to a database that is not ours. */
static bool is_export(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    uint32_t id = 0;
    bool has_id = pread(descriptor, &id, sizeof id, APPLICATION_ID_OFFSET) == sizeof id;
    close(descriptor);
    return has_id && GUINT32_FROM_BE(id) == EXPORT_APPLICATION_ID;
}

static bool check_replaceable(const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0 || (S_ISREG(status.st_mode) && is_export(path)))
        return true;
    return fail(error, ERROR_FOREIGN,
                "%s exists and is not an earlier export; remove it or choose another name", path);
}

static bool fail_to_export(const struct export_writer *writer, GError **error)
{
    int cause = diagnose_system_error(writer->database);
    return fail(error, ERROR_FAILED, "cannot write %s: %s", writer->replacement->path,
                cause ? g_strerror(cause) : sqlite3_errmsg(writer->database));
}

static bool create_tables(struct export_writer *writer, GError **error)
{
    g_autofree char *name = descriptor_vfs_name(writer->replacement->file);
    if (sqlite3_open_v2(name, &writer->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        descriptor_vfs()->zName) != SQLITE_OK ||
        sqlite3_exec(writer->database, schema, NULL, NULL, NULL) != SQLITE_OK ||
        sqlite3_prepare_v2(writer->database, "INSERT INTO files VALUES (?,?,?,?,?)", -1,
                           &writer->insert_file, NULL) != SQLITE_OK ||
        sqlite3_prepare_v2(writer->database,
                           "INSERT INTO occurrences VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", -1,
                           &writer->insert_occurrence, NULL) != SQLITE_OK)
        return fail_to_export(writer, error);
    return true;
}

struct export_writer *export_writer_new(const char *path, const char *index_path, GError **error)
{
    if (!*path) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "an export needs a file name");
        return NULL;
    }
    struct export_writer *writer = g_new0(struct export_writer, 1);
    if (check_replaceable(path, error) &&
        (writer->replacement =
             replacement_new(path, readers_of_path(index_path, path), REPLACE_DATABASE, error)) &&
        create_tables(writer, error))
        return writer;
    export_writer_free(writer);
    return NULL;
}

void export_writer_free(struct export_writer *writer)
{
    sqlite3_finalize(writer->insert_file);
    sqlite3_finalize(writer->insert_occurrence);
    sqlite3_close(writer->database);
    replacement_free(writer->replacement);
    g_free(writer);
}

static void bind_slice(sqlite3_stmt *insert, int place, struct slice text)
{
    if (!text.data)
        sqlite3_bind_null(insert, place);
    else if (g_utf8_validate_len(text.data, text.length, NULL))
        sqlite3_bind_text64(insert, place, text.data, text.length, SQLITE_STATIC, SQLITE_UTF8);
    else
        sqlite3_bind_blob64(insert, place, text.data, text.length, SQLITE_STATIC);
}

static void bind_string(sqlite3_stmt *insert, int place, const char *text)
{
    bind_slice(insert, place, text ? slice_of(text) : (struct slice){0});
}

static bool insert_row(struct export_writer *writer, sqlite3_stmt *insert, GError **error)
{
    bool ok = sqlite3_step(insert) == SQLITE_DONE || fail_to_export(writer, error);
    sqlite3_reset(insert);
    return ok;
}

bool export_writer_add_file(struct export_writer *writer, const struct exported_file *file,
                            GError **error)
{
    sqlite3_stmt *insert = writer->insert_file;
    sqlite3_bind_int64(insert, 1, ++writer->file_id);
    bind_string(insert, 2, file->path);
    bind_string(insert, 3, file->language);
    sqlite3_bind_int64(insert, 4, file->size);
    sqlite3_bind_int64(insert, 5, file->lines);
    return insert_row(writer, insert, error);
}

bool export_writer_add_occurrence(struct export_writer *writer,
                                  const struct exported_occurrence *occurrence, GError **error)
{
    sqlite3_stmt *insert = writer->insert_occurrence;
    sqlite3_bind_int64(insert, 1, writer->file_id);
    bind_slice(insert, 2, occurrence->name);
    sqlite3_bind_int64(insert, 3, occurrence->line);
    sqlite3_bind_int64(insert, 4, occurrence->column);
    bind_string(insert, 5, occurrence->role);
    bind_string(insert, 6, occurrence->kind);
    bind_slice(insert, 7, occurrence->scope);
    bind_string(insert, 8, occurrence->qualified_scope);
    bind_slice(insert, 9, occurrence->macro);
    bind_string(insert, 10, occurrence->conditions);
    bind_string(insert, 11, occurrence->access);
    sqlite3_bind_int(insert, 12, occurrence->precise);
    return insert_row(writer, insert, error);
}

bool export_writer_finish(struct export_writer *writer, GError **error)
{
    if (sqlite3_exec(writer->database, "COMMIT", NULL, NULL, NULL) != SQLITE_OK)
        return fail_to_export(writer, error);
    /* Again, since writing may have taken minutes. */
    return check_replaceable(writer->replacement->path, error) &&
           replacement_commit(writer->replacement, error);
}
