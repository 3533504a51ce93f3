/* Preprocessor lines. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_DIRECTIVES_H
#define SEXTANT_EXTRACT_SCAN_DIRECTIVES_H

#include "extract/scan/lexer.h"

/* The arm that may be the include guard: an #ifndef before the code, that defines its own macro and
 * holds something besides. */
struct guard {
    uint32_t arm, word;
    bool is_defined, has_content, is_found;
};

/* Zero, with the first two fields set and both arms NONE, starts a file. */
struct directives {
    struct lexer *lexer;
    struct scan *scan;
    uint32_t open_arm; /* the innermost, or NONE */
    uint32_t depth;    /* of #if, with those that are too deep to get an arm */
    struct guard guard;
    u32_vector parameter_of; /* by word: an occurrence, if the open macro has that parameter */
    /* Reads the rest of a logical line, in a language whose tokens are not those of C; or NULL. */
    void (*lex_line)(void *line_lexer, token_vector *tokens);
    void *line_lexer;
};

/* Reads C and its directives to the end of the text. */
void directives_read_code(struct directives *directives);

/* Reads the logical line after a #, up to its line end. */
void directives_read_line(struct directives *directives);

/* The same, from past the name of a directive that starts at `start`, and that C calls `name`. */
void directives_read_rest(struct directives *directives, uint32_t start, struct slice name);

/* Records the "if", "elif", "else" or "endif" of another preprocessor, which starts at `start` and
 * ends at the lexer's position. `test` is a word, or NONE. Its arms are conditions, but hide no
 * token from the parser. */
void directives_follow_condition(struct directives *directives, uint32_t start, struct slice name,
                                 uint32_t test);

/* Whether C has a directive of that name. */
bool directives_know(struct slice name);

/* Ends the file: closes open arms, and frees what `directives` holds. */
void directives_finish(struct directives *directives);

#endif
