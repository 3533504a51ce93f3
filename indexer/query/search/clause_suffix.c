#include "query/search/clause.h"

#include <glib.h>
#include <string.h>

enum { EDITS_MAX = 2 };

static size_t number_length(const char *at)
{
    size_t whole = strspn(at, "0123456789");
    size_t fraction = whole && at[whole] == '.' ? strspn(at + whole + 1, "0123456789") : 0;
    return whole + (fraction ? 1 + fraction : 0);
}

struct suffix suffix_read(const char *at)
{
    struct suffix suffix = {.has_distance = *at == '~', .distance = -1};
    if (suffix.has_distance) {
        g_autofree char *number = g_strndup(at + 1, number_length(at + 1));
        if (*number)
            suffix.distance = g_ascii_strtod(number, NULL);
        at += 1 + strlen(number);
    }
    suffix.end = *at == '^' && number_length(at + 1) ? at + 1 + number_length(at + 1) : at;
    return suffix;
}

unsigned suffix_edits(struct suffix suffix, size_t word_length)
{
    if (suffix.distance < 0)
        return EDITS_MAX;
    bool is_share = suffix.distance > 0 && suffix.distance < 1;
    double edits = is_share ? (1 - suffix.distance) * (double)word_length : suffix.distance;
    return (unsigned)MIN(edits, EDITS_MAX);
}
