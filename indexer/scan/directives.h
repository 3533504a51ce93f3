/* Preprocessor lines. Private to the scanner. */
#ifndef SEXTANT_SCAN_DIRECTIVES_H
#define SEXTANT_SCAN_DIRECTIVES_H

#include "scan/lexer.h"

/* Zero, with the first two fields set and `open_arm` and `guard` NONE, starts a file. */
struct directives {
    struct lexer *lexer;
    struct scan *scan;
    uint32_t open_arm; /* the innermost, or NONE */
    uint32_t depth;    /* of #if, with those that are too deep to get an arm */
    /* The arm that may be the include guard, and what is known of it so far. */
    uint32_t guard, guard_word;
    bool guard_is_defined;
    u32_vector parameter_of; /* by word: an occurrence, if the open macro has that parameter */
};

/* Reads the logical line after a #, up to its line end. */
void directives_read_line(struct directives *directives);

/* Ends the file: closes open arms, settles the guard, and frees what `directives` holds. */
void directives_finish(struct directives *directives);

#endif
