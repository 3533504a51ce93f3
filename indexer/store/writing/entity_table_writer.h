/* Stores entity tables. Private to the store. */
#ifndef SEXTANT_STORE_WRITING_ENTITY_TABLE_WRITER_H
#define SEXTANT_STORE_WRITING_ENTITY_TABLE_WRITER_H

#include "store/entity_table_rows.h"

/* Starts a write transaction unless one is open, and makes the tables unless they are there. */
void entity_schema_create(struct store *store);

/* The id of a content's entity table that has this hash, or 0. */
int64_t entity_table_find(struct store *store, int64_t content, int64_t hash);

/* Stores a new one, which is also given compressed. */
bool entity_table_insert(struct store *store, int64_t content, struct slice entity_table,
                         struct slice packed, int64_t *id, GError **error);

#endif
