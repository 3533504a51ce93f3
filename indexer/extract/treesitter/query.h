/* A language's query, compiled, with the meaning of its captures and its predicates, which
 * tree-sitter leaves to its caller. Private to the engine. */
#ifndef SEXTANT_EXTRACT_TREESITTER_QUERY_H
#define SEXTANT_EXTRACT_TREESITTER_QUERY_H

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
    struct properties properties;
    VECTOR(struct predicate) predicates;
};

struct compiled_query {
    char *fault; /* what is wrong with the query; if set, nothing else may be used */
    const TSLanguage *grammar;
    enum rewrite rewrite;
    TSQuery *query;
    struct capture *captures; /* by their numbers in `query` */
    struct pattern *patterns; /* likewise */
};

/* Compiled at first need, shared by all threads, and never freed. */
const struct compiled_query *compiled_query_of(const struct grammar_spec *spec,
                                               enum language language);

/* Appends the marks of a tree of `text`. False if that takes more than `steps`. */
bool compiled_query_mark_tree(const struct compiled_query *compiled, TSNode root, struct slice text,
                              uint64_t steps, mark_vector *marks);

/* Parses `text` too. False if a budget runs out. */
bool compiled_query_mark_text(const struct compiled_query *compiled, struct slice text,
                              mark_vector *marks);

#endif
