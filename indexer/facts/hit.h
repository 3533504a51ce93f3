/* One name at one place, as read from the store. */
#ifndef SEXTANT_FACTS_HIT_H
#define SEXTANT_FACTS_HIT_H

#include "facts/entity_table.h"

struct hit {
    struct slice name;
    struct slice qualifier; /* as written before it, "a::B", without template arguments */
    uint32_t offset;
    uint32_t length;  /* in the text, where `operator +` is longer than its name */
    uint32_t binding; /* of an argument, local or label: the offset of its definition; or NONE */
    enum role role;
    enum kind kind;
    unsigned access;       /* of enum access */
    bool initialised;      /* a definition that gives a value */
    bool feeds_macro;      /* see WORD_FEEDS_MACRO */
    bool heads_function;   /* a reference that names the function which a macro heads */
    bool inferred;         /* a definition that a macro is taken to make */
    const char *made_by;   /* the macros, for one that no record holds; else NULL */
    const char *made_name; /* qualified, beside `made_by` */
    const char *note;      /* what the answer says of it, such as "via ops::read"; or NULL */
    const void *row;       /* the answer's own record of it, or NULL */
    bool is_dynamic;       /* these two as in struct entity_use */
    bool is_implicit;
    bool is_unsure;              /* it may mean the symbol that was asked for, or another */
    bool is_text;                /* a match of the text, and no occurrence */
    const struct entity *entity; /* what the compiler resolved it to, or NULL */
};
DEFINE_VECTOR(hit_vector, struct hit)

/* Orders two struct hit by offset alone. */
static inline int hit_compare_offsets(const void *a, const void *b)
{
    uint32_t left = ((const struct hit *)a)->offset, right = ((const struct hit *)b)->offset;
    return (left > right) - (left < right);
}

/* Where definitions are asked for, the name in a macro's head stands for its function. */
static inline void hit_infer_head(struct hit *hit)
{
    if (!hit->heads_function)
        return;
    hit->role = ROLE_DEF;
    hit->kind = KIND_FUNCTION;
    hit->access = 0;
    hit->inferred = true;
}

#endif
