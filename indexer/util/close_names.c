#include "util/close_names.h"

#include "util/edit_distance.h"

enum { CLOSE_NAMES_MAX = 5, EDITS_MAX = 64 };

/* Less for a name that holds what was typed, as v3.5 and 3.5a hold 3.5. */
static unsigned remoteness(const char *name, const char *typed)
{
    unsigned edits = edit_distance(slice_of(typed), slice_of(name), EDITS_MAX, true);
    return strcasestr(name, typed) ? MIN(edits, 1) : 2 * edits;
}

static int compare_remoteness(const void *a, const void *b, void *typed)
{
    return (int)remoteness(*(const char *const *)a, typed) -
           (int)remoteness(*(const char *const *)b, typed);
}

char *close_names(GPtrArray *names, const char *typed)
{
    g_ptr_array_sort_with_data(names, compare_remoteness, (void *)typed);
    GString *text = g_string_new(names->len > CLOSE_NAMES_MAX ? "the closest are" : "choose from");
    for (guint i = 0; i < MIN(names->len, CLOSE_NAMES_MAX); i++)
        g_string_append_printf(text, "%s %s", i ? "," : "", (const char *)names->pdata[i]);
    return g_string_free(text, FALSE);
}
