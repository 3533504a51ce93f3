/* What the readers and the writer of entity tables share. Private to the store. */
#ifndef SEXTANT_STORE_ENTITY_TABLE_ROWS_H
#define SEXTANT_STORE_ENTITY_TABLE_ROWS_H

#include "store/database.h"
#include "util/hash.h"

/* The tables are made by the first run that has a unit, so no other index has them to parse. */
static inline bool has_entity_schema(struct store *store)
{
    return db_meta(store, "has_view_tables");
}

static inline int64_t mangled_key(struct slice mangled)
{
    return (int64_t)XXH3_64bits(mangled.data, mangled.length);
}

/* Appends the entity table in the columns `hash, data` of a row, or records that it is damaged. */
void entity_table_unpack(struct store *store, sqlite3_stmt *row, byte_vector *entity_tables);

/* Appends the entity tables that `generation` has of a path. */
void entity_tables_of_path(struct store *store, int64_t generation, const char *path,
                           byte_vector *entity_tables);

#endif
