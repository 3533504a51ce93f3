#include "cmdline/spelling.h"

#include "util/edit_distance.h"

#include <glib.h>

const char *spelling_nearest(const char *typed, const char *const *words, size_t count)
{
    size_t length = strlen(typed);
    for (unsigned edits = 0; edits <= (length > 4 ? 2 : 1); edits++)
        for (size_t i = 0; i < count; i++)
            if (edit_distance(slice_of(typed), slice_of(words[i]), edits, true) <= edits)
                return words[i];

    /* "sym" for "symbols", "definition" for "def". */
    for (size_t i = 0; i < count && length >= 3; i++)
        if (g_str_has_prefix(words[i], typed) || g_str_has_prefix(typed, words[i]))
            return words[i];
    return NULL;
}
