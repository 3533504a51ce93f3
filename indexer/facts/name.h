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

/* Past the first word of a plain symbol and its underscore; NULL if nothing could be behind one. */
static inline const char *label_behind_prefix(const char *symbol)
{
    if (g_str_has_prefix(symbol, "_Z") || g_str_has_prefix(symbol, "_R"))
        return NULL;
    const char *at = symbol + (*symbol == '_'); /* Mach-O's */
    const char *word = at;
    while (g_ascii_isalnum(*at))
        at++;
    return at > word && at[0] == '_' && at[1] ? at + 1 : NULL;
}

#endif
