/* Building needs, and choosing the strings to look for first. */
#include "query/text/need.h"

#include "query/text/regex.h"

enum { MAX_CLUES = 32, AMPLE_CLUE_LENGTH = 12, SHARED_CLUE_LENGTH = 4 };

struct need *need_string(const char *string)
{
    if (!*string)
        return NULL;
    struct need *need = g_new(struct need, 1);
    *need = (struct need){.type = NEED_STRING, .string = g_strdup(string)};
    return need;
}

struct need *need_join(enum need_type type, struct need *left, struct need *right)
{
    if (!left || !right) {
        struct need *other = left ? left : right;
        if (type == NEED_ANY)
            g_clear_pointer(&other, need_free);
        return other;
    }
    struct need *joined = left;
    if (left->type != type) {
        joined = g_new(struct need, 1);
        *joined = (struct need){.type = type, .parts = g_ptr_array_new()};
        g_ptr_array_add(joined->parts, left);
    }
    g_ptr_array_add(joined->parts, right);
    return joined;
}

void need_free(struct need *need)
{
    if (!need)
        return;
    for (guint i = 0; need->parts && i < need->parts->len; i++)
        need_free(need->parts->pdata[i]);
    g_clear_pointer(&need->parts, g_ptr_array_unref);
    g_free(need->string);
    g_free(need);
}

/* Clues are GArrays of struct slice, borrowed from the need: a line holds at least one. */

static bool all_hold(const GArray *clues, struct slice part)
{
    for (guint i = 1; i < clues->len; i++) {
        struct slice clue = g_array_index(clues, struct slice, i);
        if (!memmem(clue.data, clue.length, part.data, part.length))
            return false;
    }
    return true;
}

/* One string is much quicker to find than several, so a part that all share stands for them. */
static void reduce_to_shared_part(GArray *clues)
{
    struct slice first = g_array_index(clues, struct slice, 0);
    struct slice best = {first.data, 0};
    for (size_t start = 0; start < first.length; start++)
        while (best.length < AMPLE_CLUE_LENGTH && start + best.length < first.length &&
               all_hold(clues, (struct slice){first.data + start, best.length + 1}))
            best = (struct slice){first.data + start, best.length + 1};
    if (best.length >= SHARED_CLUE_LENGTH)
        g_array_append_val(g_array_set_size(clues, 0), best);
}

static size_t merit(const GArray *clues)
{
    size_t shortest = AMPLE_CLUE_LENGTH;
    for (guint i = 0; i < clues->len; i++)
        shortest = MIN(shortest, g_array_index(clues, struct slice, i).length);
    return clues->len > MAX_CLUES ? 0 : shortest * (clues->len == 1 ? 3 : 2);
}

static GArray *clues_of(const struct need *need)
{
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(struct slice));
    if (need->type == NEED_STRING)
        return g_array_append_vals(clues, (struct slice[]){slice_of(need->string)}, 1);
    for (guint i = 0; i < need->parts->len; i++) {
        g_autoptr(GArray) part = clues_of(need->parts->pdata[i]);
        if (need->type == NEED_ALL && i > 0 && merit(part) <= merit(clues))
            continue;
        if (need->type == NEED_ALL)
            g_array_set_size(clues, 0);
        g_array_append_vals(clues, part->data, part->len);
    }
    if (clues->len > 1)
        reduce_to_shared_part(clues);
    return clues;
}

char *need_clue(const struct need *need)
{
    g_autoptr(GArray) clues = need ? clues_of(need) : NULL;
    if (!clues || merit(clues) == 0)
        return NULL;
    GString *expression = g_string_new(NULL);
    for (guint i = 0; i < clues->len; i++) {
        g_string_append(expression, i ? "|" : "");
        regex_append_literal(expression, g_array_index(clues, struct slice, i));
    }
    return g_string_free(expression, FALSE);
}
