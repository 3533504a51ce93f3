#include "cli/spelling.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Whether so many insertions, deletions, changes and swaps can turn `a` into `b`. */
static bool within_edits(const char *a, const char *b, int edits)
{
    while (*a && g_ascii_tolower(*a) == g_ascii_tolower(*b))
        a++, b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    if (edits == 0)
        return false;
    return within_edits(a + 1, b, edits - 1) || within_edits(a, b + 1, edits - 1) ||
           within_edits(a + 1, b + 1, edits - 1) ||
           (a[0] == b[1] && a[1] == b[0] && within_edits(a + 2, b + 2, edits - 1));
}

const char *spelling_nearest(const char *typed, const char *const *words, size_t count)
{
    size_t length = strlen(typed);
    for (int edits = 0; edits <= (length > 4 ? 2 : 1); edits++)
        for (size_t i = 0; i < count; i++)
            if (within_edits(typed, words[i], edits))
                return words[i];

    /* "sym" for "symbols", "definition" for "def". */
    for (size_t i = 0; i < count && length >= 3; i++)
        if (g_str_has_prefix(words[i], typed) || g_str_has_prefix(typed, words[i]))
            return words[i];
    return NULL;
}
