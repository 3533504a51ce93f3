/* A language's query, compiled, with the sense of its captures and its predicates, which
 * tree-sitter leaves to its caller. Private to the engine. */
#ifndef SEXTANT_EXTRACT_TREESITTER_RULES_H
#define SEXTANT_EXTRACT_TREESITTER_RULES_H

#include "extract/treesitter/engine.h"
#include "extract/treesitter/marks.h"

#include <tree_sitter/api.h>

struct predicate {
    enum predicate_type {
        PREDICATE_ANY_OF, /* and eq? with a string */
        PREDICATE_SAME,
        PREDICATE_ADJACENT,
        PREDICATE_MATCH,
        PREDICATE_NAMES, /* no test: the first group of each match is a name */
    } type;
    bool is_negated;
    uint32_t capture, other;
    char **words;
    GRegex *regex;
};

struct pattern {
    struct manner manner;
    VECTOR(struct predicate) predicates;
};

struct rules {
    char *fault; /* what is wrong with the query; if set, nothing else may be used */
    const TSLanguage *grammar;
    enum rewrite rewrite;
    TSQuery *query;
    struct sense *senses;     /* by capture */
    struct pattern *patterns; /* likewise by pattern */
};

/* Compiled at first need, shared by all threads, and never freed. */
const struct rules *rules_of(const struct grammar_spec *spec, enum language language);

/* Appends the marks of a tree of `text`. False if that takes more than `steps`. */
bool rules_mark(const struct rules *rules, TSNode root, struct slice text, uint64_t steps,
                mark_vector *marks);

/* Parses `text` too. False if a budget runs out. */
bool rules_mark_text(const struct rules *rules, struct slice text, mark_vector *marks);

#endif
