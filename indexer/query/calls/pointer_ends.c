/* From a function on to the calls through pointers that may hold it. */
#include "query/calls/pointer_steps.h"

enum { NESTED_FILES_MAX = 2000 };

static void add_steps(const struct step_reader *reader, const flow_vector *flows, bool is_unsure,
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
    if (hit->role != ROLE_REF) {
        resolve_pasted_flows(source, hit, flows);
    } else if (!hit->heads_function &&
               resolve_may_be_function(source, hit, !reader->is_by_spelling)) {
        resolve_flows(source, hit, false, flows);
        if (!flows->count && !hit->is_unsure && resolve_access(source, hit) == ACCESS_ADDRESS)
            *vector_push(flows) = (struct flow){FLOW_UNKNOWN, .offset = hit->offset};
    }
    add_steps(reader, flows, hit->is_unsure, steps);
}

/* A lookup lists every `x->read` whose struct is unknown, which would join all tables of a tree. */
static bool may_mean_pointer(struct source *source, const struct hit *hit, uint64_t id)
{
    g_autoptr(symbol_vector) candidates = symbol_vector_new();
    resolve_pointers(source, hit, candidates, &(bool){false});
    VECTOR_FOREACH (const struct symbol, pointer, candidates)
        if (pointer->id == id)
            return true;
    return false;
}

static void read_pointer(const struct step_reader *reader, struct source *source,
                         const struct hit *hit, address_step_vector *steps)
{
    g_autoptr(flow_vector) flows = flow_vector_new();
    if (!hit->is_unsure || may_mean_pointer(source, hit, reader->pointer))
        resolve_flows(source, hit, false, flows);
    add_steps(reader, flows, hit->is_unsure, steps);
}

static void read_result(const struct step_reader *reader, struct source *source,
                        const struct hit *hit, address_step_vector *steps)
{
    g_autoptr(flow_vector) flows = flow_vector_new();
    resolve_flows(source, hit, true, flows);
    add_steps(reader, flows, hit->is_unsure, steps);
}

static void read_parameter(const struct step_reader *reader, struct source *source,
                           const struct hit *hit, address_step_vector *steps)
{
    struct symbol parameter = resolve_parameter(source, hit, (unsigned)reader->pointer);
    if (parameter.name)
        *vector_push(steps) = (struct address_step){.step = FLOW_PASSED,
                                                    pointers_keep(reader->pointers, parameter),
                                                    .offset = parameter.offset};
}

/* An argument of a call through a pointer goes into that parameter of each function that it holds.
 */
static bool read_parameters(struct step_reader *reader, struct symbol pointer,
                            address_step_vector *steps, GError **error)
{
    struct pointers *pointers = reader->pointers;
    g_autoptr(address_step_vector) stores = address_step_vector_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    reader->read = read_parameter;
    reader->pointer = pointer.argument;
    pointer.argument = 0;
    pointers->is_nested = true;
    bool ok = pointers_find_stores(pointers, pointer, MIN(reader->files_left, NESTED_FILES_MAX),
                                   stores, &reader->is_cut, error);
    pointers->is_nested = false;
    VECTOR_FOREACH (const struct address_step, store, stores)
        if (ok && store->symbol.path && !store->is_unsure &&
            g_hash_table_add(seen, GSIZE_TO_POINTER(store->symbol.id)))
            ok = steps_read(reader, steps_request(&store->symbol, ROLE_DEF, 0), steps, error);
    return ok;
}

/* What becomes of a pointer's value. Borrowed; NULL if it was cut, or is failure. */
static const address_step_vector *flows_of(struct step_reader *reader, const struct symbol *pointer,
                                           GError **error)
{
    GHashTable *known = reader->pointers->flows;
    const address_step_vector *found =
        g_hash_table_lookup(known, GSIZE_TO_POINTER(pointer_key(pointer)));
    if (found)
        return found;
    g_autoptr(address_step_vector) steps = address_step_vector_new();
    bool is_result = pointer->kind == KIND_FUNCTION || pointer->has_parameters;
    reader->read = is_result ? read_result : read_pointer;
    reader->pointer = pointer->id;
    reader->is_cut = false;
    unsigned access = ACCESS_CALL | (is_result ? 0 : ACCESS_READ | ACCESS_ADDRESS);
    bool ok = pointer->argument
                  ? read_parameters(reader, *pointer, steps, error)
                  : steps_read(reader, steps_request(pointer, ROLE_REF, access), steps, error);
    reader->is_cut &= ok;
    if (!ok || reader->is_cut)
        return NULL;
    g_hash_table_insert(known, GSIZE_TO_POINTER(pointer_key(pointer)), steps);
    return g_steal_pointer(&steps);
}

/* Queues the pointers among `steps`, and takes the rest for ends. False if the queue is full. */
static bool take_steps(const address_step_vector *steps, struct reached_pointer from,
                       pointer_queue *queue, address_step_vector *ends)
{
    bool has_room = true;
    VECTOR_FOREACH (const struct address_step, each, steps) {
        struct address_step step = *each;
        if (!step_joins(&step, from) && step.step != FLOW_CALLED)
            continue;
        if (step.step == FLOW_CALLED)
            step.symbol = from.by.symbol;
        if (step.step == FLOW_CALLED || !step.symbol.path)
            *vector_push(ends) = step;
        else
            has_room &= pointer_queue_add(queue, &step, step.is_unsure);
    }
    return has_room;
}

bool pointers_find_ends(struct pointers *pointers, const struct end_request *request,
                        address_step_vector *ends, bool *is_cut, GError **error)
{
    struct step_reader reader = {read_function, pointers, .files_left = request->files};
    g_autoptr(address_step_vector) first = address_step_vector_new();
    g_autoptr(pointer_queue) queue = pointer_queue_new();
    struct lookup_request uses = {request->function.name, request->function.at,
                                  request->function.entity, .roles = BIT(ROLE_REF),
                                  .only_written = true};
    struct lookup_request definitions = uses;
    definitions.roles = BIT(ROLE_DEF);
    definitions.kinds = BIT(KIND_FUNCTION);
    uses.skipped_access = ACCESS_CALL | ACCESS_WRITE;
    if ((!request->is_only_called && !steps_read(&reader, uses, first, error)) ||
        !steps_read(&reader, definitions, first, error))
        return false;
    *is_cut |= !take_steps(first, (struct reached_pointer){0}, queue, ends) || reader.is_cut;
    for (size_t next = 0, direct_count = queue->count; next < queue->count; next++) {
        struct reached_pointer pointer = queue->items[next];
        if (request->is_one_step || (pointer.by.symbol.argument && pointers->is_nested)) {
            *vector_push(ends) = pointer.by;
            continue;
        }
        const address_step_vector *steps = flows_of(&reader, &pointer.by.symbol, error);
        if (!steps && !reader.is_cut)
            return false;
        if ((!steps || !steps->count) && pointer.by.symbol.kind != KIND_MACRO)
            *vector_push(ends) = pointer.by;
        /* The calls of a macro that renames the function are that macro's callers. */
        bool is_alias = next < direct_count && pointer.by.symbol.kind == KIND_MACRO &&
                        !pointer.by.symbol.has_parameters;
        size_t known = ends->count;
        *is_cut |= !steps || !take_steps(steps, pointer, queue, ends);
        if (is_alias)
            VECTOR_KEEP(struct address_step, end, ends,
                        end < ends->items + known || end->step != FLOW_CALLED);
    }
    return true;
}
