/* All that is known of one file from its own bytes: the scanner fills it, the parser corrects
 * it, the store packs it. Names are numbers in `words`; positions are byte offsets. */
#ifndef SEXTANT_FACTS_ANALYSIS_H
#define SEXTANT_FACTS_ANALYSIS_H

#include "facts/facts.h"
#include "facts/module_clause.h"
#include "facts/words.h"

struct occurrence {
    uint32_t offset, length;
    uint32_t word;      /* NONE where the token turned out to be a keyword */
    uint32_t qualifier; /* "a::B" as written before it, or NONE */
    uint32_t binding;   /* the offset of its definition if that is local, or NONE */
    uint8_t role, kind, access;
    bool initialised : 1;
    bool heads_function : 1; /* it names the function that a macro heads */
    bool feeds_macro : 1;    /* see WORD_FEEDS_MACRO */
    bool is_keyword : 1;     /* in this place only, as `override` is */
};

/* A named definition that holds other code. */
struct region {
    uint32_t start, end;
    uint32_t name_offset;
    uint32_t word, qualifier;
    uint32_t parent; /* the region that it is a member of, or NONE */
    enum kind kind;
};

/* One arm of an #if. Arms are listed as they start, so an outer one comes first. */
struct condition {
    uint32_t start, end;
    uint32_t expression; /* its own test; NONE after #else, and for an include guard */
    uint32_t previous;   /* the arm before it in the same #if, or NONE */
};

struct analysis {
    struct slice text; /* borrowed */
    enum language language;
    struct word_table words;
    VECTOR(struct occurrence) occurrences; /* by offset */
    VECTOR(struct region) regions;         /* in no order */
    VECTOR(struct condition) conditions;
    VECTOR(struct span) spans;    /* by offset */
    module_clause_vector clauses; /* by offset, outer ones first */
    uint32_t definitions;
    const char *limit; /* static: why part of the file has only names; or NULL */
};

static inline void analysis_release(struct analysis *analysis)
{
    word_table_release(&analysis->words);
    vector_release(&analysis->occurrences);
    vector_release(&analysis->regions);
    vector_release(&analysis->conditions);
    vector_release(&analysis->spans);
    vector_release(&analysis->clauses);
}

#endif
