/* The shape of one declarator with the specifiers before it: its tokens with all that cannot
 * change their meaning left out. A qualified name with its template arguments is one element, a
 * parameter list is one, and the shape stops at the initialiser. Shapes are few, so what each
 * declares is worked out once. */
#ifndef SEXTANT_EXTRACT_C_SHAPE_H
#define SEXTANT_EXTRACT_C_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SHAPE_ELEMENTS_MAX = 24 };

enum element {
    /* Names that may be macros, by their spelling. */
    ELEMENT_PLAIN = 1,
    ELEMENT_HINTED,     /* cache_aligned: plain, but for an attribute in it */
    ELEMENT_UPPER,      /* API */
    ELEMENT_UPPER_LONG, /* API_EXPORT */
    ELEMENT_RESERVED,   /* __init */
    ELEMENT_TYPE_LIKE,  /* size_t, u32 */
    ELEMENT_MACRO,      /* this file defines it, or it is named after an attribute */
    ELEMENT_OWN,        /* that of the class around it */
    /* Names that cannot. */
    ELEMENT_QUALIFIED,
    ELEMENT_OPERATOR,
    ELEMENT_TYPELESS, /* A::A, ~A, operator bool */

    /* Parentheses after a declarator, by what they hold. */
    ELEMENT_EMPTY,
    ELEMENT_NAMES,             /* (a, b): types or values */
    ELEMENT_LIKELY_PARAMETERS, /* (a *b) */
    ELEMENT_PARAMETERS,
    ELEMENT_ARGUMENTS,

    ELEMENT_TYPE, /* a run of keywords, or typeof(...) */
    ELEMENT_TAG,  /* struct, union, enum */
    ELEMENT_CLASS_TAG,
    ELEMENT_POINTER,
    ELEMENT_REFERENCE,
    ELEMENT_ARRAY,
    ELEMENT_BINDINGS, /* auto [a, b] */
    ELEMENT_OPEN,     /* parentheses around a declarator */
    ELEMENT_CLOSE,
};

enum context {
    CONTEXT_FILE, /* or a namespace */
    CONTEXT_CLASS,
    CONTEXT_BLOCK,
    CONTEXT_CONDITION, /* as a block, but a declaration must give a value */
    CONTEXT_PARAMETER,
};

enum ending {
    ENDING_PLAIN,  /* a semicolon, a comma, or the end of a list */
    ENDING_VALUE,  /* = */
    ENDING_COLON,  /* a width, a range, or a constructor's initialisers */
    ENDING_BRACES, /* that are empty, or hold a list */
    ENDING_BODY,
    ENDING_CUT, /* at a token that no declaration can hold */
};

enum shape_flag {
    SHAPE_CXX = 1,
    SHAPE_HAS_TYPE = 2,   /* it follows a comma, or the body of a type */
    SHAPE_AFTER_BODY = 4, /* of a type */
    SHAPE_AFTER_TAGGED_BODY = 8,
    SHAPE_TYPEDEF = 16,
    SHAPE_SPECIFIED = 32, /* a keyword such as `static` or `const` was left out */
    SHAPE_STATIC = 64,    /* and not inline */
    SHAPE_TEMPLATE = 128,
};

/* All bytes, so that the used part is its own key. */
struct shape {
    uint8_t context, ending, flags, count;
    uint8_t elements[SHAPE_ELEMENTS_MAX];
};

static inline bool element_is_name(enum element element)
{
    return element >= ELEMENT_PLAIN && element <= ELEMENT_TYPELESS;
}

static inline bool element_may_be_macro(enum element element)
{
    return element >= ELEMENT_PLAIN && element <= ELEMENT_OWN;
}

static inline bool element_is_upper(enum element element)
{
    return element == ELEMENT_UPPER || element == ELEMENT_UPPER_LONG;
}

static inline bool element_looks_like_macro(enum element element)
{
    return element_is_upper(element) || element == ELEMENT_RESERVED || element == ELEMENT_MACRO;
}

static inline bool element_is_group(enum element element)
{
    return element >= ELEMENT_EMPTY && element <= ELEMENT_ARGUMENTS;
}

static inline bool element_is_tag(enum element element)
{
    return element == ELEMENT_TAG || element == ELEMENT_CLASS_TAG;
}

#endif
