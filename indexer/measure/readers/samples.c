#include "measure/readers/samples.h"

#include "util/count.h"

void samples_init(struct samples *samples, const char *wanted_event)
{
    *samples = (struct samples){
        .wanted_event = wanted_event,
        .other_events = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .strings = g_ptr_array_new_with_free_func(g_free),
        .string_numbers = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void samples_release(struct samples *samples)
{
    g_free(samples->event);
    g_free(samples->unit);
    g_free(samples->machine);
    g_hash_table_unref(samples->other_events);
    g_hash_table_unref(samples->string_numbers);
    g_ptr_array_unref(samples->strings);
    vector_release(&samples->sites);
    vector_release(&samples->stacks);
    vector_release(&samples->calls);
    numbering_release(&samples->origin_numbers);
    numbering_release(&samples->site_numbers);
    numbering_release(&samples->stack_numbers);
    numbering_release(&samples->call_numbers);
}

uint32_t samples_string(struct samples *samples, const char *string)
{
    void *number;
    if (g_hash_table_lookup_extended(samples->string_numbers, string, NULL, &number))
        return GPOINTER_TO_UINT(number);
    char *copy = g_strdup(string);
    g_hash_table_insert(samples->string_numbers, copy, GUINT_TO_POINTER(samples->strings->len));
    g_ptr_array_add(samples->strings, copy);
    return samples->strings->len - 1;
}

uint32_t samples_site(struct samples *samples, struct site site)
{
    uint32_t origin = numbering_of(&samples->origin_numbers,
                                   (uint64_t)site.object << 32 | site.flags, site.first_line);
    uint32_t number = numbering_of(&samples->site_numbers, (uint64_t)site.symbol << 32 | origin,
                                   (uint64_t)site.file << 32 | site.line);
    if (number == samples->sites.count)
        *vector_push(&samples->sites) = site;
    return number;
}

uint32_t samples_stack(struct samples *samples, uint32_t caller, struct site site)
{
    struct stack stack = {.caller = caller, .site = samples_site(samples, site)};
    uint32_t number = numbering_of(&samples->stack_numbers, caller, stack.site);
    if (number == samples->stacks.count)
        *vector_push(&samples->stacks) = stack;
    return number;
}

void samples_charge(struct samples *samples, uint32_t stack, uint64_t cost)
{
    count_add(&samples->stacks.items[stack].cost, cost);
    count_add(&samples->cost, cost);
}

void samples_add_call(struct samples *samples, struct site from, struct site to, uint64_t cost)
{
    struct call call = {.from = samples_site(samples, from)};
    call.to = samples_site(samples, to);
    uint32_t number = numbering_of(&samples->call_numbers, call.from, call.to);
    if (number == samples->calls.count)
        *vector_push(&samples->calls) = call;
    count_add(&samples->calls.items[number].cost, cost);
}

/* perf adds modifiers: `cycles` comes out as `cycles:u`. */
static bool is_wanted(const char *wanted, const char *event)
{
    return !wanted || (g_str_has_prefix(event, wanted) && strchr(":", event[strlen(wanted)]));
}

bool samples_accept_event(struct samples *samples, const char *event)
{
    if (!samples->event && is_wanted(samples->wanted_event, event))
        samples->event = g_strdup(event);
    if (g_strcmp0(samples->event, event) == 0)
        return true;
    g_hash_table_add(samples->other_events, g_strdup(event));
    return false;
}
