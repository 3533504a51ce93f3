#include "store/schema.h"

#include <string.h>

#define INDEX_APPLICATION 0x53585449   /* "SXTI" */
#define IMPORTS_APPLICATION 0x5358544d /* "SXTM" */
#define SHARD_APPLICATION 0x53585453   /* "SXTS" */

#define SET_APPLICATION(id) "PRAGMA application_id = " G_STRINGIFY(id) ";"
#define SET_FORMAT "PRAGMA user_version = " G_STRINGIFY(SCHEMA_FORMAT) ";"

/* It has all that a lookup needs of a file, down to the stamp that tells whether it has changed. */
#define FILE_BY_CONTENT \
    "CREATE INDEX file_by_content ON file(content, last, size, mtime, language, ctime, inode);"

#define INDEX_UPGRADE "BEGIN; DROP INDEX file_by_content;" FILE_BY_CONTENT SET_FORMAT

/* Offsets in the header of every SQLite file. */
enum { HEADER_USER_VERSION = 60, HEADER_APPLICATION_ID = 68 };

/* Every lookup parses this, so it has no comments; docs/formats.md explains it. A column
 * that is compared with an id must be INT, or SQLite cannot use its index. */
static const char index_sql[] =
    "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL; BEGIN;"
    "CREATE TABLE meta(key PRIMARY KEY, value) WITHOUT ROWID;"
    "CREATE TABLE file(path, first, last, content INT, analyser, size, mtime, ctime, inode,"
    " problem, language, PRIMARY KEY(path, first)) WITHOUT ROWID;" FILE_BY_CONTENT
    "CREATE TABLE content(id INTEGER PRIMARY KEY, hash, analyser, text INT, segment INT, checksum,"
    " lines, definitions, occurrences, postings, problem, language, UNIQUE(hash, analyser));"
    "CREATE TABLE text(id INTEGER PRIMARY KEY, data);"
    "CREATE TABLE analysis(id INTEGER PRIMARY KEY, data);"
    "CREATE TABLE segment(id INTEGER PRIMARY KEY, first_block, last_block, bytes, postings, dead);"
    "CREATE TABLE block(id INTEGER PRIMARY KEY, checksum, data);"
    "CREATE TABLE block_key(segment INT, key, block INT, PRIMARY KEY(segment, key)) WITHOUT "
    "ROWID;" SET_APPLICATION(INDEX_APPLICATION) "COMMIT;";

const struct schema index_schema = {
    .noun = "index",
    .when_damaged = "rebuild it with 'sextant index --force'",
    .application = INDEX_APPLICATION,
    .create_sql = index_sql,
    .upgrade_sql = INDEX_UPGRADE "COMMIT;",
};

const struct schema shard_schema = {
    .noun = "shard",
    .when_damaged = "make it again, by adding --force to its command",
    .application = SHARD_APPLICATION,
    .create_sql = index_sql,
    .upgrade_sql =
        INDEX_UPGRADE "CREATE TABLE listing(id INTEGER PRIMARY KEY, data);" SET_APPLICATION(
            SHARD_APPLICATION) "COMMIT;",
};

static const char imports_sql[] =
    "PRAGMA auto_vacuum = FULL;"
    "CREATE TABLE import(id INTEGER PRIMARY KEY AUTOINCREMENT, name UNIQUE, kind, format, label,"
    " date, files, cost, chosen);"
    "CREATE TABLE record(id INTEGER PRIMARY KEY, data);"
    "CREATE TABLE file(import, path, hash, stale, lines_hit, lines, functions_hit, functions,"
    " branches_hit, branches, data, UNIQUE(import, path));" SET_APPLICATION(IMPORTS_APPLICATION);

const struct schema imports_schema = {
    .noun = "imports file",
    .when_damaged = "restore it from a copy, or delete it and import again",
    .application = IMPORTS_APPLICATION,
    .create_sql = imports_sql,
    /* `copied` marks what a snapshot has from its index. */
    .upgrade_sql = "ALTER TABLE import ADD COLUMN copied DEFAULT 0;" SET_FORMAT,
};

bool schema_accepts(const struct schema *schema, const char *path, int64_t application,
                    int64_t format, GError **error)
{
    if (schema == &index_schema && application == SHARD_APPLICATION)
        return fail(error, ERROR_FOREIGN,
                    "%s is a shard, not a whole index; 'sextant merge' joins shards into one",
                    path);
    if (schema == &shard_schema && application == INDEX_APPLICATION)
        return fail(error, ERROR_FOREIGN, "%s is a whole index, not a shard", path);
    if (application != schema->application)
        return fail(error, ERROR_FOREIGN, "%s is not a sextant %s", path, schema->noun);
    return (format >= 1 && format <= SCHEMA_FORMAT) ||
           fail(error, ERROR_FOREIGN,
                "%s has format %" G_GINT64_FORMAT ", %s; this one reads formats 1 to %d", path,
                format, format < 1 ? "older than that of any sextant" : "from a newer sextant",
                SCHEMA_FORMAT);
}

static int32_t header_field(const uint8_t *header, size_t offset)
{
    int32_t value;
    memcpy(&value, header + offset, sizeof value);
    return GINT32_FROM_BE(value);
}

bool schema_accepts_header(const struct schema *schema, const char *path,
                           const uint8_t header[SCHEMA_HEADER_SIZE], GError **error)
{
    /* A number that is one bit from ours, and not the next, is left to the page's checksum. */
    uint32_t format = (uint32_t)header_field(header, HEADER_USER_VERSION);
    bool may_be_flipped =
        format > SCHEMA_FORMAT + 1 && __builtin_popcount(format ^ SCHEMA_FORMAT) == 1;
    return schema_accepts(schema, path, header_field(header, HEADER_APPLICATION_ID),
                          may_be_flipped ? SCHEMA_FORMAT : (int32_t)format, error);
}
