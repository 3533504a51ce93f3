/* From a pointer back to the functions that it may hold. */
#include "query/calls/pointer_steps.h"

static void read_incoming(const struct step_reader *reader, struct source *source,
                          const struct hit *hit, address_step_vector *steps)
{
    g_autoptr(incoming_flow_vector) incoming = incoming_flow_vector_new();
    resolve_incoming_flows(source, hit, reader->pointer, reader->reason, incoming);
    VECTOR_FOREACH (const struct incoming_flow, flow, incoming)
        *vector_push(steps) = (struct address_step){
            .kind = flow->kind,
            .symbol = pointers_keep(reader->pointers, flow->symbol),
            .table = pointers_keep_text(reader->pointers, flow->table),
            .offset = flow->kind <= INCOMING_POINTER ? flow->offset : hit->offset,
            .is_unsure = flow->is_unsure};
}

/* Replaces each step that names somewhere else to look with what is found there. */
static bool look_further(struct step_reader *reader, address_step_vector *steps, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < steps->count; i++) {
        struct address_step step = steps->items[i];
        const void *key = step.symbol.path ? GSIZE_TO_POINTER(step.symbol.id) : step.symbol.name;
        if (step.kind < INCOMING_USES || !g_hash_table_add(seen, (void *)key))
            continue;
        reader->reason = step.kind;
        if (!steps_read(reader, steps_request(&step.symbol, ROLE_REF, 0), steps, error))
            return false;
    }
    VECTOR_KEEP(struct address_step, step, steps, step->kind < INCOMING_USES);
    return true;
}

static bool read_own_places(struct step_reader *reader, struct symbol pointer,
                            address_step_vector *steps, GError **error)
{
    reader->reason = pointer.argument ? INCOMING_USES : INCOMING_POINTER;
    if (pointer.argument)
        return steps_read(reader, steps_request(&pointer, ROLE_REF, ACCESS_CALL), steps, error);
    /* A constructor's `: callback(f)` looks like a call. */
    unsigned access = ACCESS_WRITE | (pointer.is_cxx ? ACCESS_CALL | ACCESS_READ : 0);
    return steps_read(reader, steps_request(&pointer, ROLE_DEF, 0), steps, error) &&
           (pointer.kind == KIND_FUNCTION || pointer.kind == KIND_MACRO ||
            steps_read(reader, steps_request(&pointer, ROLE_REF, access), steps, error));
}

/* A function's parameter gets that argument of each call through a pointer to the function. */
static bool add_arguments(struct step_reader *reader, struct address_step parameter,
                          pointer_queue *queue, GError **error)
{
    struct pointers *pointers = reader->pointers;
    if (pointers->is_nested)
        return true;
    g_autoptr(address_step_vector) ends = address_step_vector_new();
    struct end_request request = {steps_request(&parameter.symbol, ROLE_REF, 0),
                                  .files = reader->files_left};
    size_t files_before = pointers->files_left;
    pointers->is_nested = true;
    bool ok = pointers_find_ends(pointers, &request, ends, &reader->is_cut, error);
    pointers->is_nested = false;
    reader->files_left -= MIN(reader->files_left, files_before - pointers->files_left);
    VECTOR_FOREACH (struct address_step, end, ends) {
        end->symbol.argument = parameter.symbol.argument;
        if (end->step == FLOW_CALLED && end->symbol.path && !end->is_unsure)
            reader->is_cut |= !pointer_queue_add(queue, end, parameter.is_unsure);
    }
    return ok;
}

/* What goes straight into a pointer. Borrowed until the next call; NULL is failure. */
static const address_step_vector *incoming_flows_of(struct step_reader *reader,
                                                    struct symbol pointer,
                                                    address_step_vector *scratch, GError **error)
{
    GHashTable *known = reader->pointers->incoming;
    address_step_vector *steps =
        g_hash_table_lookup(known, GSIZE_TO_POINTER(pointer_key(&pointer)));
    if (steps)
        return steps;
    bool was_cut = reader->is_cut;
    reader->pointer = pointer_key(&pointer);
    reader->is_cut = false;
    scratch->count = 0;
    if (!read_own_places(reader, pointer, scratch, error) || !look_further(reader, scratch, error))
        return NULL;
    if (!reader->is_cut) {
        g_hash_table_insert(known, GSIZE_TO_POINTER(pointer_key(&pointer)),
                            steps = address_step_vector_new());
        vector_append(steps, scratch->items, scratch->count);
    }
    reader->is_cut |= was_cut;
    return scratch;
}

bool pointers_find_stores(struct pointers *pointers, struct symbol pointer, size_t files,
                          address_step_vector *stores, bool *is_cut, GError **error)
{
    struct step_reader reader = {read_incoming, pointers, .files_left = files};
    g_autoptr(address_step_vector) scratch = address_step_vector_new();
    g_autoptr(pointer_queue) queue = pointer_queue_new();
    pointer_queue_add(queue, &(struct address_step){.symbol = pointers_keep(pointers, pointer)},
                      false);
    for (size_t next = 0; next < queue->count; next++) {
        struct reached_pointer reached = queue->items[next];
        const address_step_vector *incoming =
            incoming_flows_of(&reader, reached.by.symbol, scratch, error);
        if (!incoming)
            return false;
        VECTOR_FOREACH (const struct address_step, flow, incoming) {
            struct address_step step = *flow;
            if (!step_joins(&step, reached))
                continue;
            if (step.kind == INCOMING_FUNCTION)
                *vector_push(stores) = step;
            else if (step.kind == INCOMING_POINTER)
                reader.is_cut |= !pointer_queue_add(queue, &step, step.is_unsure);
            else if (!add_arguments(&reader, step, queue, error))
                return false;
        }
    }
    *is_cut |= reader.is_cut;
    return true;
}
