
#include "query/text/regex.h"

enum { CASED_END = 0x20000, KELVIN_SIGN = 0x212a, LONG_S = 0x17f };

static char *encode(gunichar character)
{
    return g_ucs4_to_utf8(&character, 1, NULL, NULL, NULL);
}

/* Every character that may have another case, in one string. */
static void *list_cased_characters(void *unused G_GNUC_UNUSED)
{
    GString *all = g_string_new(NULL);
    for (gunichar character = 'A'; character < CASED_END; character++) {
        GUnicodeType type = g_unichar_type(character);
        if ((character < 'a' || character > 'z') && type != G_UNICODE_OTHER_LETTER &&
            type != G_UNICODE_SURROGATE && type != G_UNICODE_PRIVATE_USE)
            g_string_append_unichar(all, character);
    }
    return g_string_free(all, FALSE);
}

/* PCRE2 is asked, since no table of ours would be sure to agree with it. */
static void add_other_cases(GPtrArray *variants, const char *character)
{
    static GOnce once = G_ONCE_INIT;
    struct slice all = slice_of(g_once(&once, list_cased_characters, NULL));
    struct regex *regex = regex_new(character, REGEX_IGNORE_CASE, NULL, NULL);
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(0);
    for (struct regex_match match = {0}; regex_find(regex, matcher, all, match.end, &match);) {
        struct slice other = {all.data + match.start, match.end - match.start};
        if (!slice_equal(other, slice_of(character)))
            g_ptr_array_add(variants, slice_dup(other));
    }
    regex_free(regex);
}

void case_variants_add(GPtrArray *variants, gunichar character)
{
    char *itself =
        encode(character < 0x80 ? (gunichar)g_ascii_toupper((char)character) : character);
    g_ptr_array_add(variants, itself);
    if (character >= 0x80)
        add_other_cases(variants, itself);
    else if (g_ascii_tolower(*itself) == 'k')
        g_ptr_array_add(variants, encode(KELVIN_SIGN));
    else if (g_ascii_tolower(*itself) == 's')
        g_ptr_array_add(variants, encode(LONG_S));
}
