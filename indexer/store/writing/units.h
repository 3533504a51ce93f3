/* Records the units that libclang parsed, the files that each read, and its entity tables of them.
 *
 * A run loads the unit table, adds entity tables as its workers end, and hands the changed unit
 * table to writer_publish. Until then no reader sees any of it. */
#ifndef SEXTANT_STORE_WRITING_UNITS_H
#define SEXTANT_STORE_WRITING_UNITS_H

#include "store/entity_tables.h"
#include "util/hash.h"

/* The `content` of an input that changed while it was being read: no file will ever match it. */
enum { CONTENT_UNSETTLED = -1 };

/* The `hash` of a private input: the true one would confirm a guess at its text. */
enum { HASH_PRIVATE = 1 };

/* A file as some units saw it. */
struct unit_input {
    const char *path;     /* relative to the root if it is inside */
    int64_t content;      /* 0 if it is not indexed; in a shard, a text id (see util/hash.h) */
    int64_t hash;         /* then, that of its bytes; 0 if it is absent */
    int64_t entity_table; /* 0 if there is none */
    int64_t id;           /* 0 until it is published */
};

struct unit_record {
    int64_t key; /* a hash of its command, and of all else that its facts depend on */
    const char *path;
    enum unit_outcome outcome;
    const char *problem; /* NULL if it is clean */
    u32_vector inputs;   /* indexes in the unit table */
    bool is_new;         /* it has no row yet */
    bool is_dropped;
};

struct unit_table {
    VECTOR(struct unit_input) inputs; /* one that no unit needs any more ends when published */
    VECTOR(struct unit_record) units;
    const char *version, *missing; /* see struct precision_status */
    const char *warnings;          /* of the latest run, in any form; or NULL */
    int64_t parsed;                /* by this run */
    GStringChunk *strings;
    GHashTable *input_places; /* made by the first unit_add_input */
};

/* Fills `unit_table`, which the caller releases even after a failure. */
bool unit_table_load(struct unit_table *unit_table, struct store *store, GError **error);
void unit_table_release(struct unit_table *unit_table);

/* Adds an input to `unit`, and to the table unless that has its like. Copies the path. */
void unit_add_input(struct unit_table *unit_table, struct unit_record *unit,
                    struct unit_input input);

/* For a shard, which nobody reads before it is finished: records a new unit at once, so that a kill
 * does not lose it. */
bool writer_save_unit(struct store *store, struct unit_table *unit_table, struct unit_record *unit,
                      GError **error);

/* Likewise deletes the units that are dropped. The next commit makes that last. */
void writer_drop_units(struct store *store, struct unit_table *unit_table);

struct publication;

/* For a first run: publishes the files with no units, and tidies. `missing` is what `status` says
 * of the units meanwhile. The run goes on from that generation, so `publication` is left with no
 * files or revisions to change; the states that it held last until it is released. */
bool writer_publish_before_units(struct store *store, struct publication *publication,
                                 const char *missing, GError **error);

/* Whether a content has this hash. */
bool writer_content_is(struct store *store, int64_t content, struct slice hash);

/* Gives the id of an entity table of `content`, storing it if it is new. */
bool writer_add_entity_table(struct store *store, int64_t content, struct slice entity_table,
                             int64_t *id, GError **error);

/* The rest is for the store's own files, which call each inside their transaction. */

/* Returns whether readers of the next generation will see a difference. */
bool unit_table_publish(struct store *store, struct unit_table *unit_table);

/* In place of that, once the files are written: withdraws the entity tables of those that changed,
 * and leaves the units that they bear on for the next run to parse. */
void unit_table_outdate(struct store *store, const struct publication *publication);

/* Drops what no generation from the store's own on needs. Returns whether more will follow. */
bool unit_table_tidy(struct store *store);

/* Records any damage in the store. */
void unit_table_check(struct store *store);

#endif
