/* Reading a file's text by its brackets, past comments and strings. */
#ifndef SEXTANT_QUERY_SYMBOLS_BRACKETS_H
#define SEXTANT_QUERY_SYMBOLS_BRACKETS_H

#include "snapshot/source.h"

/* 1 for a bracket that opens, -1 for one that closes, else 0. */
static inline int bracket_nesting(char byte)
{
    return (byte == '(' || byte == '[' || byte == '{') -
           (byte == ')' || byte == ']' || byte == '}');
}

/* Whether the byte at `at` is that of a character literal, such as '{'. */
static inline bool is_quoted_byte(struct slice text, uint32_t at)
{
    return at > 0 && at + 1 < text.length && text.data[at - 1] == '\'' && text.data[at + 1] == '\'';
}

/* The bracket that opens what the one at `close` closes; NONE if none does from `floor` on. */
uint32_t source_opening_bracket(struct source *source, uint32_t close, uint32_t floor);

/* The start of the lines of decorators, or of Rust's attributes, above the line of `offset`; with
 * none, the start of that line. */
uint32_t source_attributes_start(struct source *source, uint32_t offset);

#endif
