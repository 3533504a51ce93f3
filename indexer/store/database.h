/* The connection, and short ways to run SQL on it. Private to the store.
 *
 * Failure is sticky: after one, statements do nothing and give no rows, until db_check reports
 * it. So a function runs its statements in a row and checks once. */
#ifndef SEXTANT_STORE_DATABASE_H
#define SEXTANT_STORE_DATABASE_H

#include "store/schema.h"
#include "store/store.h"
#include "util/bitmap.h"
#include "util/replacement.h"
#include "util/slice.h"

#include <sqlite3.h>
#include <sys/types.h>

/* The `last` generation of a file row that is still current. */
#define OPEN_ENDED "2147483647"

/* With no write-ahead log, SQLite may otherwise leave a freed page unwritten, and then read it. */
#define WRITE_FREED_PAGES "PRAGMA secure_delete = ON"

/* Keeps the file rows of generation ?1. */
#define IN_GENERATION " first <= ?1 AND last >= ?1 "

/* What store_file_in_row reads, at the start of a row. */
#define FILE_COLUMNS " file.path, file.content, size, mtime, language, ctime, inode "

/* Which list of files is read. Zero is the work tree's. */
struct picked_revision {
    int64_t id, date, file_count;
    char *heads;
    bitmap files; /* of rows in the table `version` */
    bitmap contents;
    bool knows_contents; /* the work tree's are read when they are first needed */
};

struct store {
    const struct schema *schema;
    int format; /* known after db_check_identity */
    sqlite3 *db;
    char *path;
    dev_t device; /* of the file that was opened */
    ino_t inode;
    GHashTable *statements; /* by the address of their SQL */
    GError *error;
    GError *damage;     /* once handed over, it fails every db_check until store_end */
    int64_t generation; /* the one that is read, or that a run started from */
    struct picked_revision picked;
    bool is_paused;
    enum { CACHE_UNSET, CACHE_SMALL, CACHE_GROWN } cache; /* of a reader's pages */
    GStringChunk *paths; /* of the files that were listed since store_begin; or NULL */
    size_t uncommitted_bytes;
    sqlite3_blob *text_blob, *analysis_blob; /* moved from row to row, until the transaction ends */
};

struct db_value {
    enum { DB_NULL, DB_INTEGER, DB_BLOB, DB_TEXT } type;
    int64_t integer;
    struct slice bytes;
};

#define INT(value) ((struct db_value){.type = DB_INTEGER, .integer = (int64_t)(value)})
#define BLOB(slice) ((struct db_value){.type = DB_BLOB, .bytes = (slice)})
#define TEXT(string) db_text(string)

static inline struct db_value db_text(const char *string)
{
    return string ? (struct db_value){.type = DB_TEXT, .bytes = slice_of(string)}
                  : (struct db_value){.type = DB_NULL};
}

/* Opens `path` with SQLite's `flags`, checking nothing of its contents. The first is for an index.
 * The last is for a file that will be renamed: messages call it `name`. */
struct store *db_open(const char *path, int flags, GError **error);
struct store *db_open_as(const struct schema *schema, const char *path, int flags, GError **error);
struct store *db_open_named(const struct schema *schema, const char *path, const char *name,
                            int flags, GError **error);

static inline bool db_is_shard(const struct store *store)
{
    return store->schema == &shard_schema;
}

/* Fails unless the file has the marks of its schema, in a format that this program reads. */
bool db_check_identity(struct store *store, GError **error);

/* Fills the empty file of `replacement` with a compact copy of `original`, or with empty tables if
 * that is NULL, and opens it for writing. Either is in the present format. The caller closes it
 * before the replacement is committed or freed. */
struct store *db_open_replacement(const struct schema *schema, struct store *original,
                                  const struct replacement *replacement, GError **error);

/* The statement for `sql`, a literal, with `values` bound but not copied; NULL after a failure. */
sqlite3_stmt *db_bind(struct store *store, const char *sql, const struct db_value *values,
                      size_t count);
#define DB_VALUES(...) ((const struct db_value[]){{0}, __VA_ARGS__})
#define db_query(store, sql, ...) \
    db_bind(store, sql, DB_VALUES(__VA_ARGS__) + 1, G_N_ELEMENTS(DB_VALUES(__VA_ARGS__)) - 1)

/* Whether there is another row. */
bool db_next(struct store *store, sqlite3_stmt *statement);

/* Runs a statement to its end, or to its first value; with no row, that is 0. */
void db_finish(struct store *store, sqlite3_stmt *statement);
int64_t db_first_integer(struct store *store, sqlite3_stmt *statement);
#define db_run(store, ...) db_finish(store, db_query(store, __VA_ARGS__))
#define db_integer(store, ...) db_first_integer(store, db_query(store, __VA_ARGS__))

/* Several statements, with no parameters. */
void db_script(struct store *store, const char *sql);

/* Borrowed until the statement moves. */
struct slice db_column(sqlite3_stmt *statement, int column);

/* The caller owns the string; NULL for NULL. */
char *db_column_dup(sqlite3_stmt *statement, int column);

/* The `meta` table. A missing number is 0; the caller owns a string, and a missing one is NULL. */
sqlite3_stmt *db_select_meta(struct store *store, const char *key);
int64_t db_meta(struct store *store, const char *key);
char *db_meta_string(struct store *store, const char *key);
void db_set_meta(struct store *store, const char *key, struct db_value value);

/* Starts a write transaction unless one is open. */
void db_write(struct store *store);

/* Ends any transaction: commits it, or after a failure rolls it back. */
void db_commit(struct store *store);

/* Ends the reads of store_read_content, as a commit does. */
void db_close_blobs(struct store *store);

/* Records SQLite's result `code` as the failure, unless it is SQLITE_OK. */
void db_result(struct store *store, int code);

/* Records damage that SQLite cannot see. */
void db_damaged(struct store *store, const char *what);

/* Hands over the failure, if there was one, and rolls back what was being written. */
bool db_check(struct store *store, GError **error);

/* Starts a transaction again after store_pause. */
void store_resume(struct store *store);

/* Whether the index has the tables for revisions. */
bool db_has_revisions(struct store *store);

/* Goes back to the work tree. */
void db_forget_revision(struct store *store);

/* The contents that the picked files may have; NULL for any. */
const bitmap *db_picked_contents(struct store *store);

struct indexed_file store_file_in_row(struct store *store, sqlite3_stmt *row, unsigned flags);

#endif
