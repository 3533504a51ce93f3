/* Building needs, and choosing the strings to look for first. */
#include "query/text/prefilter.h"

#include "query/text/regex.h"

enum { MAX_LITERALS = 32, AMPLE_LITERAL_LENGTH = 12, SHARED_LITERAL_LENGTH = 4 };

struct prefilter *prefilter_string(const char *string)
{
    if (!*string)
        return NULL;
    struct prefilter *prefilter = g_new(struct prefilter, 1);
    *prefilter = (struct prefilter){.type = PREFILTER_STRING, .string = g_strdup(string)};
    return prefilter;
}

struct prefilter *prefilter_join(enum prefilter_type type, struct prefilter *left,
                                 struct prefilter *right)
{
    if (!left || !right) {
        struct prefilter *other = left ? left : right;
        if (type == PREFILTER_ANY)
            g_clear_pointer(&other, prefilter_free);
        return other;
    }
    struct prefilter *joined = left;
    if (left->type != type) {
        joined = g_new(struct prefilter, 1);
        *joined = (struct prefilter){.type = type, .parts = g_ptr_array_new()};
        g_ptr_array_add(joined->parts, left);
    }
    g_ptr_array_add(joined->parts, right);
    return joined;
}

void prefilter_free(struct prefilter *prefilter)
{
    if (!prefilter)
        return;
    for (guint i = 0; prefilter->parts && i < prefilter->parts->len; i++)
        prefilter_free(prefilter->parts->pdata[i]);
    g_clear_pointer(&prefilter->parts, g_ptr_array_unref);
    g_free(prefilter->string);
    g_free(prefilter);
}

/* Literals are borrowed from the prefilter. A line that passes it holds at least one of them. */

static bool all_hold(const slice_vector *literals, struct slice part)
{
    for (guint i = 1; i < literals->count; i++) {
        struct slice literal = literals->items[i];
        if (!memmem(literal.data, literal.length, part.data, part.length))
            return false;
    }
    return true;
}

/* One string is much quicker to find than several, so a part that all share stands for them. */
static void reduce_to_shared_part(slice_vector *literals)
{
    struct slice first = literals->items[0];
    struct slice best = {first.data, 0};
    for (size_t start = 0; start < first.length; start++)
        while (best.length < AMPLE_LITERAL_LENGTH && start + best.length < first.length &&
               all_hold(literals, (struct slice){first.data + start, best.length + 1}))
            best = (struct slice){first.data + start, best.length + 1};
    if (best.length >= SHARED_LITERAL_LENGTH) {
        literals->items[0] = best;
        literals->count = 1;
    }
}

static size_t selectivity(const slice_vector *literals)
{
    size_t shortest = AMPLE_LITERAL_LENGTH;
    for (size_t i = 0; i < literals->count; i++)
        shortest = MIN(shortest, literals->items[i].length);
    return literals->count > MAX_LITERALS ? 0 : shortest * (literals->count == 1 ? 3 : 2);
}

static slice_vector *literals_of(const struct prefilter *prefilter)
{
    slice_vector *literals = slice_vector_new();
    if (prefilter->type == PREFILTER_STRING) {
        *vector_push(literals) = slice_of(prefilter->string);
        return literals;
    }
    for (guint i = 0; i < prefilter->parts->len; i++) {
        g_autoptr(slice_vector) part = literals_of(prefilter->parts->pdata[i]);
        if (prefilter->type == PREFILTER_ALL && i > 0 && selectivity(part) <= selectivity(literals))
            continue;
        if (prefilter->type == PREFILTER_ALL)
            literals->count = 0;
        vector_append(literals, part->items, part->count);
    }
    if (literals->count > 1)
        reduce_to_shared_part(literals);
    return literals;
}

char *prefilter_line_pattern(const struct prefilter *prefilter)
{
    g_autoptr(slice_vector) literals = prefilter ? literals_of(prefilter) : NULL;
    if (!literals || selectivity(literals) == 0)
        return NULL;
    GString *expression = g_string_new(NULL);
    for (size_t i = 0; i < literals->count; i++) {
        g_string_append(expression, i ? "|" : "");
        regex_append_literal(expression, literals->items[i]);
    }
    return g_string_free(expression, FALSE);
}
