/* What a name stands for: each entity with its declarations, relatives and layout. */
#ifndef SEXTANT_QUERY_SYMBOLS_ENTITIES_H
#define SEXTANT_QUERY_SYMBOLS_ENTITIES_H

#include "query/symbols/lookup.h"
#include "query/symbols/option.h"

struct entity_place {
    char *path;
    uint32_t line, column, offset;
    enum role role;
    char *text;                  /* of the line; of a long one, the part around the name */
    struct option_entry *option; /* only where entities are described; or NULL */
};

struct relative {
    uint64_t id; /* 0 where the compiler has not seen it */
    char *name;  /* qualified */
    char *path;  /* NULL beside an id, and for what is outside the tree */
    uint32_t offset;
};

/* A stretch of a record, in bits. */
struct layout_part {
    uint64_t start, length;
    char *text; /* a field's declaration, or what else lies there */
    bool is_field, is_padding;
};

struct entity_info {
    uint64_t id; /* 0 where the compiler has not seen it */
    char *name;  /* qualified */
    enum kind kind;
    size_t occurrences;        /* that are sure to mean it */
    char *signature, *comment; /* either may be NULL */
    bool has_definition;
    VECTOR(struct entity_place) places; /* definitions and declarations, by path */
    VECTOR(char *) mangled;
    VECTOR(struct relative) relatives[RELATION_COUNT]; /* the direct ones */
    uint64_t size, alignment;                          /* in bytes; both 0 if not known */
    VECTOR(struct layout_part) layout;
};

void entity_info_clear(struct entity_info *info);

DEFINE_OWNING_VECTOR(entity_info_vector, struct entity_info, entity_info_clear)

enum entity_scope {
    ENTITIES_COUNTED,  /* only names, places and counts, of those that the compiler has seen */
    ENTITIES_LISTED,   /* the same, of all */
    ENTITIES_DESCRIBED /* all else too */
};

/* The entities of the hits that `request` finds, as an array of struct entity_info that frees
 * them, in the order of their first hits. NULL is failure. `unsure`, unless it is NULL, gets the
 * number of hits that the compiler did not see. */
entity_info_vector *query_entities(struct snapshot *snapshot, const struct lookup_request *request,
                                   enum entity_scope scope, size_t *unsure, GError **error);

/* Adds what one definition or declaration in `source` says by itself, such as its signature and its
 * comment, to an info that has its `id`. */
void entity_summarise(struct entity_info *info, struct source *source, const struct hit *hit);

/* Its first definition, or else its first declaration; or NULL. */
const struct entity_place *entity_main_place(const struct entity_info *info);

/* As scripts see it: "bases", "derived", "overrides", "overridden_by", "members". */
const char *relation_name(enum relation relation);

/* Bits as "BYTES", or as "BYTES:BITS" if some are left over. The caller owns the result. */
char *layout_amount(uint64_t bits);

/* Sixteen hexadecimal digits, as addresses and JSON give an id. */
#define ENTITY_ID_FORMAT "%016" G_GINT64_MODIFIER "x"

#endif
