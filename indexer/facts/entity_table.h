/* An entity table: what the compiler made of one file in one unit, packed.
 *
 * It lists the entities that the file names, by name and then id, each with its uses and, where
 * the file declares it, its details. Equal entity tables are equal bytes. Any bytes are safe to
 * read. */
#ifndef SEXTANT_FACTS_ENTITY_TABLE_H
#define SEXTANT_FACTS_ENTITY_TABLE_H

#include "facts/facts.h"
#include "util/bytes.h"

/* Something that the compiler tells from all else of its name. */
struct entity {
    struct slice name;
    struct slice qualifier; /* "a::B", without template arguments */
    uint64_t id;            /* the same in every unit; never 0 */
    enum kind kind;
    bool is_local;              /* to a function or a template */
    struct slice uses, details; /* packed */
};

/* Replaces the contents of `out`. */
void entity_qualified_name(const struct entity *entity, GString *out);

struct entity_use {
    uint32_t offset, length;
    uint8_t role, access;
    bool is_dynamic; /* a virtual call */
    bool
        is_implicit; /* the text there is not the name, but a macro that makes it, or an operator */
};

/* The numbers are stored. */
enum detail_kind {
    DETAIL_SIGNATURE,
    DETAIL_MANGLED,
    DETAIL_START,     /* the declaration whose name is at offset `first` starts at `second` */
    DETAIL_BASE,      /* `first` is its id, and `text` its qualified name */
    DETAIL_OVERRIDES, /* likewise */
    DETAIL_SIZE,      /* `first` bytes, aligned to `second` */
    DETAIL_FIELD,     /* declared as `text`: from bit `first`, for `second` bits */
    DETAIL_COUNT
};

struct entity_detail {
    enum detail_kind kind;
    struct slice text;
    uint64_t first, second;
};

/* Each appends one item. Uses go by offset, and `previous` is that of the last one, or 0. */
void entity_put(byte_vector *entity_table, const struct entity *entity);
void entity_put_use(byte_vector *uses, const struct entity_use *use, uint32_t previous);
void entity_put_detail(byte_vector *details, struct entity_detail detail);

/* Each reads the next item, which borrows the bytes; false at the end, or if `reader` fails.
 * `use` starts zeroed, and holds the one before. */
bool entity_next(struct reader *reader, struct entity *entity);
bool entity_next_use(struct reader *reader, struct entity_use *use);
bool entity_next_detail(struct reader *reader, struct entity_detail *detail);

#endif
