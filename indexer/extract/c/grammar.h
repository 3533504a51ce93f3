/* Asks tree-sitter what a run of elements declares, and remembers the answers. */
#ifndef SEXTANT_EXTRACT_C_GRAMMAR_H
#define SEXTANT_EXTRACT_C_GRAMMAR_H

#include "extract/c/shape.h"

/* No element. */
enum { NO_ELEMENT = UINT8_MAX };

struct parse {
    bool is_valid;
    uint8_t name;       /* the declared element; NO_ELEMENT for a type alone */
    uint8_t parameters; /* the group that makes the name a function, or NO_ELEMENT */
};

struct grammar;

struct grammar *grammar_new(void);
void grammar_free(struct grammar *grammar);

/* `count` is at most one more than a shape's. */
struct parse grammar_parse(struct grammar *grammar, const uint8_t *elements, size_t count);

#endif
