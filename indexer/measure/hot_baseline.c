/* Pairs the functions of a profile with those of its baseline. Both have been carried onto today's
 * text, so a function that is still there has the same line in each. */
#include "measure/hot.h"

#include "util/count.h"

/* Each round pairs what the ones before have left. */
enum round { BY_LINE, BY_FILE, BY_NAME, ROUND_COUNT };

static int compare_keys(const struct hot_function *a, const struct hot_function *b,
                        enum round round)
{
    int order = strcmp(a->name, b->name);
    order = order ? order : round == BY_NAME ? !a->path - !b->path : g_strcmp0(a->path, b->path);
    return order || round != BY_LINE ? order : count_compare(a->line, b->line);
}

static int compare_functions(const void *left, const void *right, void *round)
{
    const struct hot_function *a = *(void *const *)left, *b = *(void *const *)right;
    int order = compare_keys(a, b, *(enum round *)round);
    return order ? order : count_compare(b->cost.total, a->cost.total);
}

static GPtrArray *all_functions(const struct profile *profile)
{
    GPtrArray *functions = g_ptr_array_new();
    for (size_t i = 0; i < profile->record.functions.count; i++)
        g_ptr_array_add(functions, &profile->record.functions.items[i]);
    return functions;
}

/* Leaves the unpaired ones in the lists. */
static void pair(struct profile *profile, GPtrArray *old, GPtrArray *new, enum round round)
{
    g_ptr_array_sort_with_data(old, compare_functions, &round);
    g_ptr_array_sort_with_data(new, compare_functions, &round);
    guint old_left = 0, new_left = 0;
    for (guint i = 0, j = 0; i < old->len || j < new->len;) {
        struct hot_function *a = i < old->len ? old->pdata[i] : NULL;
        struct hot_function *b = j < new->len ? new->pdata[j] : NULL;
        int order = !a ? 1 : !b ? -1 : compare_keys(a, b, round);
        /* Two that are both still there, in different places, merely share a name. */
        if (order == 0 && round != BY_LINE && a->line && b->line)
            order = -1;
        if (order == 0)
            profile->counterparts[a - profile->baseline->record.functions.items] =
                (uint32_t)(b - profile->record.functions.items);
        else if (order < 0)
            old->pdata[old_left++] = a;
        else
            new->pdata[new_left++] = b;
        i += order <= 0;
        j += order >= 0;
    }
    g_ptr_array_set_size(old, (int)old_left);
    g_ptr_array_set_size(new, (int)new_left);
}

/* perf's modifiers, as in `cycles:u`, do not change what is counted. */
static struct slice unit_of(const struct import *import)
{
    const char *label = import->label, *colon = strrchr(label, ':');
    bool has_modifiers = colon && !colon[1 + strspn(colon + 1, "ukhIGHpPSDWe")];
    return has_modifiers ? (struct slice){label, (size_t)(colon - label)} : slice_of(label);
}

bool profile_load_baseline(struct profile *profile, struct snapshot *snapshot, const char *name,
                           GError **error)
{
    const struct import *import = measure_baseline(snapshot, profile->import, name, error);
    if (!import)
        return false;
    if (!slice_equal(unit_of(import), unit_of(profile->import)))
        return fail(error, ERROR_INVALID, "the baseline '%s' counts %s, but '%s' counts %s", name,
                    import->label, profile->import->name, profile->import->label);
    profile->baseline = g_new0(struct profile, 1);
    if (!profile_load_import(profile->baseline, snapshot, import, error))
        return false;

    const struct profile_record *record = &profile->baseline->record;
    g_autoptr(GPtrArray) old = all_functions(profile->baseline);
    g_autoptr(GPtrArray) new = all_functions(profile);
    profile->counterparts = g_new0(uint32_t, old->len);
    for (int round = 0; round < ROUND_COUNT; round++)
        pair(profile, old, new, round);
    for (guint i = 0; i < old->len; i++) {
        const struct hot_function *function = old->pdata[i];
        struct hot_function gone = *function;
        gone.cost = (struct cost){0};
        profile->counterparts[function - record->functions.items] =
            (uint32_t)profile->record.functions.count;
        *vector_push(&profile->record.functions) = gone;
    }
    const uint32_t *counterpart = profile->counterparts;
    VECTOR_FOREACH (const struct hot_function, function, &record->functions)
        profile->record.functions.items[*counterpart++].before = function->cost;
    return true;
}
