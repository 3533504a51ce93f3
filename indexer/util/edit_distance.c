#include "util/edit_distance.h"

#include <glib.h>

static bool is_same(char a, char b, bool ignores_case)
{
    return ignores_case ? fold_byte(a) == fold_byte(b) : a == b;
}

unsigned edit_distance(struct slice a, struct slice b, unsigned bound, bool ignores_ascii_case)
{
    size_t gap = a.length > b.length ? a.length - b.length : b.length - a.length;
    if (gap > bound || b.length > EDITED_LENGTH_MAX)
        return bound + 1;
    unsigned rows[3][EDITED_LENGTH_MAX + 1];
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = (unsigned)j;
    for (size_t i = 1; i <= a.length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i - 1) % 3];
        unsigned least = row[0] = (unsigned)i;
        for (size_t j = 1; j <= b.length; j++) {
            bool is_kept = is_same(a.data[i - 1], b.data[j - 1], ignores_ascii_case);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !is_kept);
            if (i > 1 && j > 1 && is_same(a.data[i - 1], b.data[j - 2], ignores_ascii_case) &&
                is_same(a.data[i - 2], b.data[j - 1], ignores_ascii_case))
                row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least > bound)
            return bound + 1;
    }
    return rows[a.length % 3][b.length];
}
