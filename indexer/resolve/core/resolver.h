/* A resolver: the files that it has loaded, their scopes and declarations, what it remembers, and
 * its limits. The rules of every language work with these. Private to resolve/.
 *
 * No rule fails: what cannot be read or found is unknown, and the first error of the store is
 * kept in the resolver. All pointers last as long as the resolver, unless a function says less. */
#ifndef SEXTANT_RESOLVE_CORE_RESOLVER_H
#define SEXTANT_RESOLVE_CORE_RESOLVER_H

#include "preproc/macro_text.h"
#include "util/arena.h"
#include "util/hash.h"

#define TAG_KINDS (BIT(KIND_CLASS) | BIT(KIND_STRUCT) | BIT(KIND_UNION) | BIT(KIND_ENUM))
#define TYPE_KINDS (TAG_KINDS | BIT(KIND_TYPEDEF) | BIT(KIND_CONCEPT) | BIT(KIND_INTERFACE))
#define MEMBER_KINDS (BIT(KIND_MEMBER) | BIT(KIND_FUNCTION) | BIT(KIND_ENUMERATOR))
#define ALL_KINDS (BIT(KIND_COUNT) - 1)

enum { VARIANTS_MAX = 32 }; /* of one name, whose types are read */

struct declaration;
struct scope;
struct signature;
struct tokens;
struct type;

/* Immutable. Zero is empty. */
struct declarations {
    struct declaration **items;
    size_t count;
};

#define FOREACH_DECLARATION(item, list)                                                  \
    for (struct declaration **item##_at = (list).items, *item;                           \
         (list).count && item##_at < (list).items + (list).count && (item = *item##_at); \
         item##_at++)

/* Replaces `list` with a list of those for which `condition` holds. */
#define KEEP_DECLARATIONS(resolver, item, list, condition)                                    \
    do {                                                                                      \
        struct declarations all_##item = (list);                                              \
        struct declarations kept_##item = declarations_with_room(resolver, all_##item.count); \
        FOREACH_DECLARATION (item, all_##item)                                                \
            if (condition)                                                                    \
                kept_##item.items[kept_##item.count++] = item;                                \
        (list) = kept_##item;                                                                 \
    } while (0)

/* The same, unless that would leave none. */
#define PREFER_DECLARATIONS(resolver, item, list, condition)     \
    do {                                                         \
        struct declarations preferred = (list);                  \
        KEEP_DECLARATIONS(resolver, item, preferred, condition); \
        if (preferred.count)                                     \
            (list) = preferred;                                  \
    } while (0)

struct brace {
    uint32_t open, close; /* offsets */
    uint32_t outer;       /* an index, or NONE */
};

struct code_file {
    struct indexed_file indexed;
    enum language language; /* as its text decided; known once it has been loaded */
    struct source *source;  /* NULL while it is not loaded */
    VECTOR(struct brace) braces;
    bool has_braces;
};

struct resolver {
    struct snapshot *snapshot; /* whole */
    struct arena arena;
    GStringChunk *strings; /* interned: equal names have equal pointers */
    const char *empty;     /* the interned "" */
    GHashTable *files;     /* struct code_file, by path */
    GHashTable *memos;     /* see resolver_memo */
    GPtrArray *loaded, *spare_sources;
    GPtrArray *windows, *lasting_windows, *macros;
    size_t windows_used;
    hit_vector hits;                     /* scratch */
    size_t size_before, greatest_growth; /* of the arena: before this question, and in any one */

    /* Of the name that is being resolved. */
    bool may_search_macros;   /* for names that they make: slow, and seldom needed */
    const char *cut_at;       /* as made_definitions_find last gave it */
    struct code_file *origin; /* what it includes decides which definitions are visible */
    uint32_t origin_offset;
    const char *const
        *owners; /* unless NULL: members of C structs with other names do not matter */
    unsigned depth, steps_left;
    GError *error;
};

/* A namespace, class, enum or function, as one stretch of one file. */
struct scope {
    struct code_file *file;
    struct scope *outer; /* the one that it is written in, or NULL */
    enum kind kind;
    const char *name;      /* its own; "" if it has none */
    const char *qualifier; /* as written before that */
    uint32_t start, end, name_offset;
    bool is_transparent;      /* an inline or unnamed namespace, or an unnamed struct */
    struct tokens *expansion; /* holds it, if a macro makes it; start and end are indexes there */

    /* Read on demand. */
    const char *qualified_name;
    const struct type *type;
    const struct type *const *bases; /* ends with NULL */
    bool is_reading_bases;
    struct declarations made_members;
    bool has_made_members;
};

enum linkage { LINKAGE_UNREAD, LINKAGE_INTERNAL, LINKAGE_EXTERNAL };

/* A definition or a declaration. */
struct declaration {
    struct code_file *file;
    const char *name, *qualifier;
    uint32_t offset, length;
    enum role role;
    enum kind kind;
    bool is_local;
    bool is_inferred;
    bool has_parameters;      /* of a macro */
    const char *enum_name;    /* of one that a macro makes: its owner, with any enum */
    const char *made_by;      /* the macros that make it, or NULL */
    struct scope *scope;      /* the one that it is written in, or NULL */
    struct scope *body;       /* its own, or NULL */
    struct tokens *expansion; /* in which a macro makes it, at the index `at`; or NULL */
    int at;

    /* Read on demand. */
    const char *owner_name;
    const struct type *type;
    const struct signature *signature;
    const struct macro *macro;
    unsigned times_being_read;
    bool has_sought_expansion;
    enum linkage linkage;
    struct declarations definitions;
    bool has_definitions, has_sought_made;
};

struct resolver *resolver_new(struct snapshot *snapshot);
void resolver_free(struct resolver *resolver); /* accepts NULL */

/* Each question starts with the first and ends with the second. `source`, unless it is NULL, is
 * the loaded file that the question is about, and is borrowed in between. */
struct code_file *resolver_begin(struct resolver *resolver, struct source *source);
void resolver_end(struct resolver *resolver, struct source *source);

/* Gives a question about many names the allowance of work for the next. */
void resolver_restart(struct resolver *resolver);

/* Bounds the depth and the work of one question. If the first is true, the second must follow. */
bool resolver_enter(struct resolver *resolver);
void resolver_leave(struct resolver *resolver);

const char *resolver_intern(struct resolver *resolver, struct slice text);
const char *resolver_join(struct resolver *resolver, const char *owner, const char *name);

/* `size` bytes that belong to a question, such as "what does this file declare by this name?".
 * `question` is the address of a static variable. They are zero when first asked for. */
void *resolver_memo(struct resolver *resolver, const void *question, const void *first,
                    const void *second, uintptr_t third, size_t size);

struct code_file *resolver_file(struct resolver *resolver, const struct indexed_file *indexed);

/* The loaded file, until resolver_end. The second does not keep it loaded, and lasts only until
 * file_release. */
struct source *file_source(struct resolver *resolver, struct code_file *file);
bool file_acquire(struct resolver *resolver, struct code_file *file);
void file_release(struct resolver *resolver, struct code_file *file, bool was_acquired);

bool file_is_cxx(const struct code_file *file);

/* An empty list, with room for `count`. */
struct declarations declarations_with_room(struct resolver *resolver, size_t count);
struct declarations declarations_of_one(struct resolver *resolver, struct declaration *one);
struct declarations declarations_unite(struct resolver *resolver, struct declarations a,
                                       struct declarations b);
struct declarations declarations_of_array(struct resolver *resolver, const GPtrArray *array);
bool declarations_have(struct declarations list, const struct declaration *wanted);

#endif
