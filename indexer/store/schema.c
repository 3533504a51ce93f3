#include "store/schema.h"

#define SET_APPLICATION "PRAGMA application_id = " G_STRINGIFY(SCHEMA_APPLICATION) ";"
#define SET_FORMAT "PRAGMA user_version = " G_STRINGIFY(SCHEMA_FORMAT) ";"

/* Every lookup parses this, so it has no comments; docs/architecture.md explains it. A column
 * that is compared with an id must be INT, or SQLite cannot use its index. */
const char schema_sql[] =
    "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; BEGIN;" SET_APPLICATION SET_FORMAT
    "CREATE TABLE meta(key PRIMARY KEY, value) WITHOUT ROWID;"
    "CREATE TABLE file(path, first, last, content INT, analyser, size, mtime, ctime, inode,"
    " problem, language, PRIMARY KEY(path, first)) WITHOUT ROWID;"
    "CREATE INDEX file_by_content ON file(content, last, size, mtime, language);"
    "CREATE TABLE content(id INTEGER PRIMARY KEY, hash, analyser, text INT, segment INT, checksum,"
    " lines, definitions, occurrences, postings, problem, language, UNIQUE(hash, analyser));"
    "CREATE TABLE text(id INTEGER PRIMARY KEY, hash UNIQUE, data);"
    "CREATE TABLE analysis(id INTEGER PRIMARY KEY, data);"
    "CREATE TABLE segment(id INTEGER PRIMARY KEY, first_block, last_block, bytes, postings, dead);"
    "CREATE TABLE block(id INTEGER PRIMARY KEY, checksum, data);"
    "CREATE TABLE block_key(segment INT, key, block INT, PRIMARY KEY(segment, key)) WITHOUT ROWID;"
    "COMMIT;";

bool schema_accepts(const char *path, int64_t application, int64_t format, GError **error)
{
    if (application != SCHEMA_APPLICATION)
        return fail(error, ERROR_FOREIGN, "%s is not a sextant index", path);
    if (format != SCHEMA_FORMAT)
        return fail(error, ERROR_FOREIGN,
                    "%s has format %" G_GINT64_FORMAT ", from a newer sextant; this one reads "
                    "format %d",
                    path, format, SCHEMA_FORMAT);
    return true;
}
