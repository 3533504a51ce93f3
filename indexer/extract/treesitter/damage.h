/* Finds the statements that hold a file's syntax errors. Private to the engine.
 *
 * Left to itself, tree-sitter lets an open bracket or an unknown construct swallow all that
 * follows. Indentation still shows where the author meant each statement to end, so each is tried
 * alone, between the lines that open and close the blocks around it. */
#ifndef SEXTANT_EXTRACT_TREESITTER_DAMAGE_H
#define SEXTANT_EXTRACT_TREESITTER_DAMAGE_H

#include "extract/treesitter/marks.h"
#include "extract/treesitter/parser.h"

struct damage {
    struct range range; /* whole lines of the file */
    GString *text;      /* those, within the lines around them */
    uint32_t start;     /* of them in `text` */
};

typedef VECTOR(struct damage) damage_vector;

/* The damaged statements of `text`, whose tree is `root`, in order. They mean nothing if the
 * parser's budget is spent. The caller releases them. */
damage_vector damage_find(struct engine_parser *parser, TSNode root, struct slice text);

void damage_release(damage_vector *found);

#endif
