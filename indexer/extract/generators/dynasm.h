/* What the files of the reader of DynASM share.
 *
 * A line that starts with `|` holds statements of assembly, and one with `||` holds C that a macro
 * may emit. DynASM reads a file in one pass, and so does this. */
#ifndef SEXTANT_EXTRACT_GENERATORS_DYNASM_H
#define SEXTANT_EXTRACT_GENERATORS_DYNASM_H

#include "extract/generators/embedded.h"

/* DynASM's own limit on the operands of a statement. */
enum { DYNASM_OPERANDS_MAX = 16 };

/* What the file has said of a word so far. */
struct dynasm_word {
    uint32_t parameter; /* the offset of its definition, if the open macro has it */
    uint8_t kind;       /* KIND_MACRO after .define, and KIND_TYPEDEF after .type */
    bool is_macro;      /* after .macro */
    bool is_in_c;       /* then it is no register, however it is spelt */
};

/* `case NAME:` */
struct dynasm_case {
    uint32_t occurrence, start, end;
};

struct dynasm {
    struct directives *directives;
    struct lexer *lexer;
    struct analysis *analysis;
    VECTOR(struct dynasm_word) words;
    struct dynasm_macros *macros;
    const char *statement_end;
    bool has_include; /* so any instruction may be a macro */
    uint32_t macro;   /* the open one's region, or NONE */
    uint32_t label;   /* likewise; never one outside the open macro */
    uint32_t outer_label;
    uint32_t depth, label_depth; /* of C's braces: here, and at that label */
    uint32_t c_end;              /* of the last token or statement */

    /* The cases of each `switch` that follows a dynamic label in its block are that label's code.
     */
    uint32_t dynamic_depth; /* at such a label; 0 if there is none */
    bool cases_have_code;
    uint32_t switch_depth;            /* inside its braces; 0 if there is none */
    VECTOR(struct dynasm_case) cases; /* that share the code in hand */
};

/* dynasm_statements.c */

/* Reads up to `statement_end`. The statement is not empty, and has no blanks at its ends. */
void dynasm_read_statement(struct dynasm *dynasm);

/* Ends the open macro, if any, at the lexer's position. */
void dynasm_close_macro(struct dynasm *dynasm);

/* dynasm_operands.c */

struct dynasm_word *dynasm_word(struct dynasm *dynasm, uint32_t word);

/* Binds a name if it is a parameter of the open macro, and returns whether it is. */
bool dynasm_bind(struct dynasm *dynasm, struct occurrence *name);

/* Reads operands up to `end`. `access` is what the statement does with a label or an `extern` name;
 * with `may_hold_instructions`, as in a macro's arguments, those are keywords. */
void dynasm_read_operands(struct dynasm *dynasm, const char *end, enum access access,
                          bool may_hold_instructions);

/* dynasm_macros.c: expands macros only to learn the labels that they define and the functions that
 * they call. */

/* A name that is made from an argument. */
struct dynasm_made_name {
    char *name;
    const char *argument; /* where it starts in the text */
    bool is_label;        /* else it is the `extern` name that is called */
};

struct dynasm_macros *dynasm_macros_new(struct analysis *analysis);
void dynasm_macros_free(struct dynasm_macros *macros);

/* `head` is what follows `.macro`. The statements that are added next are its body. */
void dynasm_macros_open(struct dynasm_macros *macros, struct slice head);
void dynasm_macros_add(struct dynasm_macros *macros, struct slice statement);

/* Gives the names that a statement makes, which last until the next call. */
const struct dynasm_made_name *dynasm_macros_expand(struct dynasm_macros *macros,
                                                    struct slice statement, size_t *count);

#endif
