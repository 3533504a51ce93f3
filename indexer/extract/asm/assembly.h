/* Assembly: GNU as for any target, NASM and MASM. Private to the scanner.
 *
 * The text decides its dialect, and is cut into tokens and then into statements. A survey of those
 * learns what the file says of each name, and only then are the facts recorded. */
#ifndef SEXTANT_EXTRACT_ASM_ASSEMBLY_H
#define SEXTANT_EXTRACT_ASM_ASSEMBLY_H

#include "extract/asm/words.h"
#include "extract/scan/directives.h"
#include "extract/scan/locals.h"

/* Reads the whole text, and records all its facts. */
void assembly_scan(struct directives *directives);

/* Defines each .macro among the tokens of a header, and absorbs it, as in extract/scan/dialect.h,
 * so that its other names stay plain references. Returns whether it absorbed any. */
bool assembly_take_macros(struct analysis *analysis, token_vector *tokens);

/* The rest is shared by the files of this reader. */

/* Which characters start a comment wherever they stand. */
struct assembly_dialect {
    bool is_intel; /* NASM, MASM and their like */
    bool is_linker_script;
    bool semicolon_comments, at_comments, bar_comments;
};

/* What the file says of a name. */
enum symbol_flag {
    SYMBOL_EXPORTED = 1,
    SYMBOL_FUNCTION = 2, /* by .type */
    SYMBOL_OBJECT = 4,   /* by .type */
    SYMBOL_CALLED = 8,
    SYMBOL_JUMPED_TO = 16,
    SYMBOL_ENDED = 32, /* a statement marks its end */
    SYMBOL_LABELLED = 64,
    SYMBOL_ENTERED = 128, /* a macro opens it */
    SYMBOL_MACRO = 256,
    SYMBOL_DEFINED = 512, /* in any way, for the whole file */
};

struct asm_symbol {
    uint32_t first_label, latest_label; /* the offsets of local ones, or NONE */
    uint16_t flags;
    uint8_t operation; /* of enum operation */
};

/* `operation` is that of the keyword, which may also be a macro's name. A label has none. */
struct statement {
    const struct token *first, *end;
    const struct token *keyword;
    const struct token *name; /* that it defines, opens or closes; or NULL */
    uint8_t operation;
    bool precedes_instruction; /* directly */
    uint8_t leads_to;          /* the operation of the next statement that makes code or data */
};

struct assembly {
    struct analysis *analysis;
    struct assembly_dialect dialect;
    VECTOR(struct asm_symbol) symbols; /* by word */
    struct locals locals;
    uint32_t label_scope; /* the first occurrence of the open one */
};

/* dialect.c */
struct assembly_dialect assembly_dialect_of(struct slice text);

/* lexer.c. A TOKEN_SEMICOLON ends each statement. A sigil, as in \arg, %rax, $sym and
 * sym@PLT, is part of no token. */
void assembly_lex(struct directives *directives, struct assembly_dialect dialect);

/* statements.c. Reads the statement at `first`, which is no separator. */
struct statement assembly_statement(const struct assembly *assembly, const struct token *first);

/* The name that a call or a jump goes to, or NULL. */
const struct token *assembly_target(const struct assembly *assembly, const struct token *keyword,
                                    const struct token *end);

/* Whether only a part of a name is written, as in load_\size. */
bool assembly_is_pasted(const struct assembly *assembly, const struct token *name);

/* uses.c. Tells keywords from references, and marks the calls. */
void assembly_mark_uses(struct assembly *assembly, const struct statement *statement);

/* labels.c. `is_private` is for a label that nothing outside its scope can name so. A scope starts
 * at the occurrence `next`, and ends the one before it. */
void assembly_define_label(struct assembly *assembly, const struct token *name, bool is_private);
void assembly_start_label_scope(struct assembly *assembly, uint32_t next);
void assembly_bind_remaining_labels(struct assembly *assembly);

/* definitions.c */
void assembly_define(struct assembly *assembly, const struct statement *first, size_t count);

static inline struct asm_symbol *assembly_symbol(const struct assembly *assembly,
                                                 const struct token *name)
{
    return &assembly->symbols.items[token_occurrence(assembly->analysis, name)->word];
}

static inline enum operation assembly_operation(const struct assembly *assembly,
                                                const struct token *token)
{
    return token->kind == TOKEN_NAME ? assembly_symbol(assembly, token)->operation : OP_UNKNOWN;
}

/* The byte so far before a token; a line end before the text. */
static inline char assembly_before(const struct assembly *assembly, const struct token *token,
                                   uint32_t distance)
{
    return (char)(token->offset < distance
                      ? '\n'
                      : assembly->analysis->text.data[token->offset - distance]);
}

static inline bool assembly_ends_statement(const struct token *token)
{
    return token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_END;
}

#endif
