/* The tables of an index, a shard and an imports file, and what marks a file as one. Private to the
 * store. */
#ifndef SEXTANT_STORE_SCHEMA_H
#define SEXTANT_STORE_SCHEMA_H

#include "util/error.h"

#include <stdint.h>

/* Of all three. Format 1 has no page checksums; it is still read, and upgraded when written. */
#define SCHEMA_FORMAT 2

enum { SCHEMA_HEADER_SIZE = 72 }; /* as much of a file as holds its marks */

struct schema {
    const char *noun, *when_damaged; /* what messages call the file, and what they advise */
    int64_t application;
    const char *create_sql;  /* turns an empty database into one of format 1, with no rows */
    const char *upgrade_sql; /* turns the tables of format 1 into those of SCHEMA_FORMAT */
};

extern const struct schema index_schema, shard_schema, imports_schema;

/* Both fail with ERROR_FOREIGN unless a file with these marks is one that we can read. */
bool schema_accepts(const struct schema *schema, const char *path, int64_t application,
                    int64_t format, GError **error);
bool schema_accepts_header(const struct schema *schema, const char *path,
                           const uint8_t header[SCHEMA_HEADER_SIZE], GError **error);

#endif
