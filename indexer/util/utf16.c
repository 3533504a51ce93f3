#include "util/utf16.h"

#include <glib.h>

/* Moves `*at` past one character, and gives its units. */
static size_t step(struct slice text, size_t *at)
{
    const char *start = text.data + *at;
    gunichar character = g_utf8_get_char_validated(start, (gssize)(text.length - *at));
    bool is_valid = character < (gunichar)-2;
    *at += is_valid ? (size_t)(g_utf8_next_char(start) - start) : 1;
    return is_valid && character > 0xffff ? 2 : 1;
}

size_t utf16_length(struct slice text)
{
    size_t units = 0;
    for (size_t at = 0; at < text.length;)
        units += step(text, &at);
    return units;
}

size_t utf16_offset(struct slice text, size_t units)
{
    size_t at = 0;
    for (size_t passed = 0; at < text.length && passed < units;)
        passed += step(text, &at);
    return at;
}
