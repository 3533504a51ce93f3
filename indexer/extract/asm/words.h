/* What assemblers mean by a word. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_ASM_WORDS_H
#define SEXTANT_EXTRACT_ASM_WORDS_H

#include "util/slice.h"

enum operation {
    OP_UNKNOWN, /* a symbol, a macro, or one of the rarer instructions */
    OP_REGISTER,
    OP_MODIFIER, /* in an operand: lsl, dword */

    OP_INSTRUCTION,
    OP_CALL,
    OP_BRANCH,
    OP_JUMP, /* it never falls through */
    OP_RETURN,

    OP_DIRECTIVE,
    OP_OPTIONS, /* its operands are no symbols */
    OP_DATA,
    OP_COMMON,
    OP_EQUATE,
    OP_EXPORT,
    OP_TYPE,
    OP_SECTION,
    OP_INCLUDE,
    OP_COMMENT,
    OP_LOCAL,
    OP_PROCEDURE,
    OP_END_FUNCTION,
    OP_MACRO,
    OP_REPEAT,
    OP_STRUCT,
    OP_END_BLOCK,

    /* Of statements alone. */
    OP_LABEL,
    OP_ENTRY,       /* ENTRY(name) */
    OP_ENTRY_DATA,  /* DATA_START(name) */
    OP_ENTRY_ALIAS, /* one more name, with no code of its own */
    OP_ENTRY_MAYBE, /* any other MACRO(name): it is an entry if a macro ends that name */
};

/* In any case of letters. */
enum operation assembly_word_operation(struct slice word, bool is_intel);

/* What the words in a macro's name say of it: an OP_ENTRY of some sort, or OP_END_FUNCTION. */
enum operation assembly_macro_operation(struct slice name, bool has_parentheses);

static inline bool operation_is_instruction(enum operation operation)
{
    return operation >= OP_INSTRUCTION && operation <= OP_RETURN;
}

static inline bool operation_has_target(enum operation operation)
{
    return operation >= OP_CALL && operation <= OP_JUMP;
}

#endif
