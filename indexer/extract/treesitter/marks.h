/* Marks: the stretches of a text that a language's query captured. Private to the engine. */
#ifndef SEXTANT_EXTRACT_TREESITTER_MARKS_H
#define SEXTANT_EXTRACT_TREESITTER_MARKS_H

#include "facts/analysis.h"

/* Marks with one range nest in this order, and else in the order of their patterns. */
enum mark_type {
    MARK_IGNORED,
    MARK_PROSE,      /* value: enum span_kind, or PROSE_CODE */
    MARK_CLAUSE,     /* value: enum module_clause_kind */
    MARK_OUTSIDE,    /* belongs to the scope around the present one */
    MARK_SCOPE,      /* value: enum scope_type */
    MARK_DEFINITION, /* value: enum kind */
    MARK_USE,        /* value: of enum access, for its last name; 0 only shields its names */
    MARK_OUTER,      /* its names mean those of another scope */
    MARK_NAME,       /* value: enum name_space */
    /* These only add to the other marks of their match. */
    MARK_EXTENT,
    MARK_AFTER,
    MARK_QUALIFIER,
};

enum { PROSE_CODE = SPAN_INCLUDE + 1 };

enum scope_type {
    SCOPE_BLOCK,
    SCOPE_FUNCTION,
    SCOPE_PROTOTYPE,
    SCOPE_CLASS,      /* the scopes inside it do not see its names */
    SCOPE_OPEN_CLASS, /* they do */
    SCOPE_MODULE,
};

/* A name is bound only to a definition in its own space. Those from SPACE_MEMBER on never are. */
enum name_space {
    SPACE_VALUE,
    SPACE_TYPE,
    SPACE_LABEL,
    SPACE_MEMBER,
    SPACE_SELECTED,
    SPACE_FREE,
    SPACE_KEYWORD,
};

/* The scope that a definition goes to. */
enum owner { OWNER_BLOCK, OWNER_FUNCTION, OWNER_CLASS, OWNER_FILE };

struct range {
    uint32_t start, end; /* `end` is 0 where there is none */
};

/* What a capture means. */
struct capture {
    uint8_t type, value;
    uint8_t role;  /* of a definition */
    bool is_local; /* ... whatever its kind */
};

/* What a pattern's #set! lines say. */
struct properties {
    uint8_t owner;
    uint8_t again; /* of enum access: what a definition is where the name has one already */
};

struct mark {
    struct range range, extent;
    struct range qualifier; /* of a clause: its name */
    uint32_t after;         /* a local is seen from here on; 0 for all its scope */
    struct capture capture;
    struct properties properties;
    uint16_t pattern;
};

typedef VECTOR(struct mark) mark_vector;

/* Outer marks first, and each once. */
void marks_sort(mark_vector *marks);

/* Each takes sorted marks. The first records occurrences and regions; the second, given those,
 * spans and the words that are no names; the third, imports and exports. */
void marks_bind(const mark_vector *marks, struct analysis *analysis);
void marks_record_prose(const mark_vector *marks, struct analysis *analysis);
void marks_record_clauses(const mark_vector *marks, struct analysis *analysis);

static inline bool ranges_equal(struct range a, struct range b)
{
    return a.start == b.start && a.end == b.end;
}

static inline struct slice range_text(struct slice text, struct range range)
{
    return (struct slice){text.data + range.start, range.end - range.start};
}

#endif
