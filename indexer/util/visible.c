#include "util/visible.h"

static bool reorders_text(gunichar character)
{
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* The length of the character at `at` if it is safe to show, else 0. */
static size_t safe_length(const char *at, const char *end)
{
    if (g_ascii_isprint(*at) || *at == '\t')
        return 1;
    gunichar character = g_utf8_get_char_validated(at, end - at);
    if (!g_unichar_validate(character) || g_unichar_iscntrl(character) || reorders_text(character))
        return 0;
    return g_unichar_to_utf8(character, NULL);
}

void visible_append(GString *out, struct slice text)
{
    for (size_t done = 0; done < text.length;) {
        const char *at = text.data + done;
        size_t length = safe_length(at, text.data + text.length);
        if (length)
            g_string_append_len(out, at, (gssize)length);
        else
            g_string_append_printf(out, "\\x%02x", (unsigned char)*at);
        done += MAX(length, 1);
    }
}
