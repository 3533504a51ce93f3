#include "util/encoding.h"

#include "util/lines.h"

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && g_ascii_strcasecmp(name, *names) != 0)
        names++;
    return *names;
}

#define IS_ONE_OF(name, ...) is_one_of(name, (const char *const[]){__VA_ARGS__, NULL})

const char *encoding_choose(struct slice bytes, const char *declared)
{
    static const struct {
        struct slice bom;
        const char *name;
    } boms[] = {{{"\xff\xfe\0\0", 4}, "UTF-32LE"},
                {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
                {{"\xff\xfe", 2}, "UTF-16LE"},
                {{"\xfe\xff", 2}, "UTF-16BE"},
                {{"\xef\xbb\xbf", 3}, NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(boms); i++)
        if (slice_starts_with(bytes, boms[i].bom))
            return boms[i].name;
    if (!declared || IS_ONE_OF(declared, "UTF-8", "UTF8"))
        return NULL;
    /* iconv's own Shift_JIS would turn each backslash into a yen sign. */
    if (IS_ONE_OF(declared, "Shift_JIS", "Shift-JIS", "SJIS"))
        return "CP932";
    /* Names that git knows, and iconv does not. */
    if (IS_ONE_OF(declared, "UTF-16LE-BOM", "UTF16LE-BOM"))
        return "UTF-16LE";
    if (IS_ONE_OF(declared, "UTF-16BE-BOM", "UTF16BE-BOM"))
        return "UTF-16BE";
    return IS_ONE_OF(declared, "Latin-1") ? "ISO-8859-1" : declared;
}

bool encoding_is_wide(const char *name)
{
    static const char *const starts[] = {"UTF-16", "UTF16", "UTF-32", "UTF32", "UCS", "UNICODE"};
    for (size_t i = 0; name && i < G_N_ELEMENTS(starts); i++)
        if (g_ascii_strncasecmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

bool encoding_check_name(const char *name, GError **error)
{
    /* Not NAME//IGNORE, which would drop bytes without a word. */
    bool is_plain = *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.")];
    const char *chosen = encoding_choose(slice_of(""), name);
    g_autofree char *nothing =
        is_plain ? g_convert("", 0, "UTF-8", chosen ? chosen : "UTF-8", NULL, NULL, NULL) : NULL;
    return nothing ||
           fail(error, ERROR_INVALID, "unknown encoding '%s'; 'iconv -l' lists the names", name);
}

GBytes *encoding_decode(const char *name, struct slice bytes, GError **error)
{
    if (!encoding_check_name(name, error))
        return NULL;
    gsize valid = 0, length = 0;
    g_autofree char *text =
        g_convert(bytes.data, (gssize)bytes.length, "UTF-8", name, &valid, &length, NULL);
    if (text && valid == bytes.length)
        return g_bytes_new_take(g_steal_pointer(&text), length);
    g_autofree char *before =
        g_convert(bytes.data, (gssize)valid, "UTF-8", name, NULL, &length, NULL);
    g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "line %u is not valid %s",
                before ? (unsigned)line_end_count((struct slice){before, length}) + 1 : 1, name);
    return NULL;
}

GBytes *encoding_encode(const char *name, struct slice text)
{
    gsize length = 0;
    char *bytes = g_convert(text.data, (gssize)text.length, name, "UTF-8", NULL, &length, NULL);
    return bytes ? g_bytes_new_take(bytes, length) : NULL;
}
