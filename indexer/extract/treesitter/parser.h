/* Parses texts within a budget that does not depend on the clock. Private to the engine. */
#ifndef SEXTANT_EXTRACT_TREESITTER_PARSER_H
#define SEXTANT_EXTRACT_TREESITTER_PARSER_H

#include "extract/treesitter/memory.h"
#include "util/slice.h"

#include <tree_sitter/api.h>

struct engine_parser {
    TSParser *parser;
    struct slice text;          /* in hand */
    int64_t operations, bytes;  /* left */
    struct engine_memory start; /* of the thread, when it was made */
};

/* With a budget for all the parses of a file of `size` bytes. A thread has one at a time, and
 * whatever tree-sitter makes meanwhile must be deleted before it is released. */
struct engine_parser engine_parser_new(const TSLanguage *grammar, size_t size);
void engine_parser_release(struct engine_parser *parser);

/* The caller deletes the tree; NULL once the budget is spent. */
TSTree *engine_parse(struct engine_parser *parser, struct slice text);
bool engine_parser_is_spent(const struct engine_parser *parser);

#endif
