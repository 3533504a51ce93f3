/* A view: what the compiler made of one file in one unit, packed.
 *
 * It lists the entities that the file names, by name and then id, each with its uses and, where
 * the file declares it, its details. Equal views are equal bytes. Any bytes are safe to read. */
#ifndef SEXTANT_BASE_VIEW_H
#define SEXTANT_BASE_VIEW_H

#include "base/bytes.h"
#include "base/view_entity.h"

struct view_use {
    uint32_t offset, length;
    uint8_t role, access;
    bool is_dynamic; /* a virtual call */
    bool is_unspelt; /* the text there is not the name, but a macro that makes it, or an operator */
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

struct view_detail {
    enum detail_kind kind;
    struct slice text;
    uint64_t first, second;
};

/* Each appends one item. Uses go by offset, and `previous` is that of the last one, or 0. */
void view_put_entity(byte_vector *view, const struct view_entity *entity);
void view_put_use(byte_vector *uses, const struct view_use *use, uint32_t previous);
void view_put_detail(byte_vector *details, struct view_detail detail);

/* Each reads the next item, which borrows the bytes; false at the end, or if `reader` fails.
 * `use` starts zeroed, and holds the one before. */
bool view_next_entity(struct reader *reader, struct view_entity *entity);
bool view_next_use(struct reader *reader, struct view_use *use);
bool view_next_detail(struct reader *reader, struct view_detail *detail);

#endif
