/* How names are spelt. */
#ifndef SEXTANT_FACTS_NAME_H
#define SEXTANT_FACTS_NAME_H

#include "util/slice.h"

#include <glib.h>

/* Whether `byte` may be part of an identifier. */
static inline bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

/* Appends a token to a name of several, such as `operator new[]`: a blank parts two words, and
 * nothing parts the rest. */
static inline void name_append_token(GString *name, struct slice token)
{
    if (name->len && token.length && is_name_byte(name->str[name->len - 1]) &&
        is_name_byte(token.data[0]))
        g_string_append_c(name, ' ');
    append_slice(name, token);
}

#endif
