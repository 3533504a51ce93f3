/* What a shape declares.
 *
 * Any name in it may be a macro from a header that we never see, so the shape is parsed without
 * each choice of names. A reading's cost is how unlike a macro the dropped names are spelt, plus
 * how odd what remains would be in its context; the cheapest wins. A clean parse of the whole
 * shape has no privilege, for `class API Foo {}` parses cleanly as a variable. */
#ifndef SEXTANT_EXTRACT_C_READING_H
#define SEXTANT_EXTRACT_C_READING_H

#include "extract/c/grammar.h"

enum outcome {
    OUTCOME_NOTHING,
    OUTCOME_OBJECT,
    OUTCOME_FUNCTION,
    OUTCOME_MACRO_HEAD, /* a function that a macro heads: `name` is the macro */
    OUTCOME_TAG,        /* a struct, union, class or enum, and no declarator; it may have no name */
    OUTCOME_TYPE,       /* any other type with no declarator */
};

struct reading {
    uint8_t outcome;
    uint8_t name, parameters; /* elements, or NO_ELEMENT; an object's are its initialiser */
    uint32_t dropped;         /* a bit for each element that is a macro or its arguments */
};

/* Remembers readings by shape. For one thread at a time. */
struct readings;

struct readings *readings_new(void);
void readings_free(struct readings *readings);

struct reading readings_get(struct readings *readings, const struct shape *shape);

#endif
