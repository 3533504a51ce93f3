/* From a function on to the calls through pointers that may hold it. */
#include "query/calls/pointer_steps.h"

static void add_flows(const struct step_reader *reader, const flow_vector *flows, bool is_unsure,
                      address_step_vector *steps)
{
    VECTOR_FOREACH (const struct flow, flow, flows)
        *vector_push(steps) =
            (struct address_step){.step = flow->step,
                                  .symbol = pointers_keep(reader->pointers, flow->to),
                                  .offset = flow->offset,
                                  .is_unsure = is_unsure || flow->is_unsure};
}

static void read_function(const struct step_reader *reader, struct source *source,
                          const struct hit *hit, address_step_vector *steps)
{
    g_autoptr(flow_vector) flows = flow_vector_new();
    if (hit->role != ROLE_REF)
        resolve_pasted_flows(source, hit, flows);
    else if (!hit->heads_function && resolve_may_be_function(source, hit, !reader->is_by_spelling))
        resolve_flows(source, hit, false, flows);
    add_flows(reader, flows, hit->is_unsure, steps);
}

/* A lookup lists every `x->read` whose struct is unknown, which would join all tables of a tree. */
static bool may_mean_holder(struct source *source, const struct hit *hit, uint64_t id)
{
    g_autoptr(symbol_vector) holders = symbol_vector_new();
    resolve_holders(source, hit, holders, &(bool){false});
    VECTOR_FOREACH (const struct symbol, holder, holders)
        if (holder->id == id)
            return true;
    return false;
}

static void read_holder(const struct step_reader *reader, struct source *source,
                        const struct hit *hit, address_step_vector *steps)
{
    g_autoptr(flow_vector) flows = flow_vector_new();
    if (!hit->is_unsure || may_mean_holder(source, hit, reader->holder))
        resolve_flows(source, hit, false, flows);
    add_flows(reader, flows, hit->is_unsure, steps);
}

static void read_result(const struct step_reader *reader, struct source *source,
                        const struct hit *hit, address_step_vector *steps)
{
    g_autoptr(flow_vector) flows = flow_vector_new();
    resolve_flows(source, hit, hit->access & ACCESS_CALL, flows);
    add_flows(reader, flows, hit->is_unsure, steps);
}

/* What becomes of a holder's value. Borrowed; NULL if it was cut, or is failure. */
static const address_step_vector *flows_of(struct step_reader *reader, const struct symbol *holder,
                                           GError **error)
{
    GHashTable *known = reader->pointers->flows;
    const address_step_vector *found = g_hash_table_lookup(known, GSIZE_TO_POINTER(holder->id));
    if (found)
        return found;
    g_autoptr(address_step_vector) steps = address_step_vector_new();
    bool is_result = holder->kind == KIND_FUNCTION || holder->kind == KIND_MACRO;
    reader->read = is_result ? read_result : read_holder;
    reader->holder = holder->id;
    reader->is_cut = false;
    unsigned access =
        ACCESS_CALL | (holder->kind == KIND_FUNCTION ? 0 : ACCESS_READ | ACCESS_ADDRESS);
    if (!steps_read(reader, steps_request(holder, ROLE_REF, access), steps, error) ||
        reader->is_cut)
        return NULL;
    g_hash_table_insert(known, GSIZE_TO_POINTER(holder->id), steps);
    return g_steal_pointer(&steps);
}

/* Takes the steps of `from`, which has no name for the function itself. False if there is no room.
 */
static bool take_steps(const address_step_vector *steps, struct reached_holder from,
                       holder_queue *queue, address_step_vector *ends)
{
    bool has_room = true;
    VECTOR_FOREACH (const struct address_step, each, steps) {
        struct address_step step = *each;
        step.is_unsure |= from.is_unsure;
        if (step.step == FLOW_CALLED)
            step.symbol = from.by.symbol;
        if (step.step == FLOW_CALLED || !step.symbol.path)
            *vector_push(ends) = step;
        else
            has_room &= holder_queue_add(queue, &step, step.is_unsure);
    }
    return has_room;
}

bool pointers_find_ends(struct pointers *pointers, struct lookup_request function, bool is_one_step,
                        address_step_vector *ends, bool *is_cut, GError **error)
{
    struct step_reader reader = {read_function, pointers, .files_left = POINTERS_SEARCH_FILES_MAX};
    g_autoptr(address_step_vector) first = address_step_vector_new();
    g_autoptr(holder_queue) queue = holder_queue_new();
    struct lookup_request uses = {function.name, function.at, function.entity,
                                  .roles = BIT(ROLE_REF), .access = ACCESS_READ | ACCESS_ADDRESS};
    struct lookup_request definitions = {function.name, function.at, function.entity,
                                         .roles = BIT(ROLE_DEF), .kinds = BIT(KIND_FUNCTION)};
    if (!steps_read(&reader, uses, first, error) ||
        (!first->count && !steps_read(&reader, definitions, first, error)))
        return false;
    *is_cut |= !take_steps(first, (struct reached_holder){0}, queue, ends) || reader.is_cut;
    for (size_t next = 0; next < queue->count; next++) {
        struct reached_holder holder = queue->items[next];
        if (is_one_step) {
            *vector_push(ends) = holder.by;
            continue;
        }
        const address_step_vector *steps = flows_of(&reader, &holder.by.symbol, error);
        if (!steps && !reader.is_cut)
            return false;
        if (!steps || !steps->count)
            *vector_push(ends) = holder.by;
        *is_cut |= !steps || !take_steps(steps, holder, queue, ends);
    }
    return true;
}
