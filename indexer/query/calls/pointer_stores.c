/* From a pointer back to the functions that it may hold. */
#include "query/calls/pointer_steps.h"

static void read_inflows(const struct step_reader *reader, struct source *source,
                         const struct hit *hit, address_step_vector *steps)
{
    g_autoptr(inflow_vector) inflows = inflow_vector_new();
    resolve_inflows(source, hit, reader->holder, reader->reason, inflows);
    VECTOR_FOREACH (const struct inflow, inflow, inflows)
        *vector_push(steps) = (struct address_step){
            .kind = inflow->kind,
            .symbol = pointers_keep(reader->pointers, inflow->symbol),
            .table = pointers_keep_text(reader->pointers, inflow->table),
            .offset = inflow->kind <= INFLOW_HOLDER ? inflow->offset : hit->offset,
            .is_unsure = inflow->is_unsure};
}

/* Replaces each step that names somewhere else to look with what is found there. */
static bool look_further(struct step_reader *reader, address_step_vector *steps, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < steps->count; i++) {
        struct address_step step = steps->items[i];
        const void *key = step.symbol.path ? GSIZE_TO_POINTER(step.symbol.id) : step.symbol.name;
        if (step.kind < INFLOW_USES || !g_hash_table_add(seen, (void *)key))
            continue;
        reader->reason = step.kind;
        if (!steps_read(reader, steps_request(&step.symbol, ROLE_REF, 0), steps, error))
            return false;
    }
    VECTOR_KEEP(struct address_step, step, steps, step->kind < INFLOW_USES);
    return true;
}

static bool read_own_places(struct step_reader *reader, struct symbol holder,
                            address_step_vector *steps, GError **error)
{
    reader->reason = holder.argument ? INFLOW_USES : INFLOW_HOLDER;
    if (holder.argument)
        return steps_read(reader, steps_request(&holder, ROLE_REF, ACCESS_CALL), steps, error);
    /* A constructor's `: callback(f)` looks like a call. */
    unsigned access = ACCESS_WRITE | (holder.is_cxx ? ACCESS_CALL | ACCESS_READ : 0);
    return steps_read(reader, steps_request(&holder, ROLE_DEF, 0), steps, error) &&
           (holder.kind == KIND_FUNCTION || holder.kind == KIND_MACRO ||
            steps_read(reader, steps_request(&holder, ROLE_REF, access), steps, error));
}

/* A function's parameter gets that argument of each call through a pointer to the function. */
static bool add_arguments(struct step_reader *reader, struct address_step parameter,
                          holder_queue *queue, GError **error)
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
            reader->is_cut |= !holder_queue_add(queue, end, parameter.is_unsure);
    }
    return ok;
}

/* What goes straight into a holder. Borrowed until the next call; NULL is failure. */
static const address_step_vector *inflows_of(struct step_reader *reader, struct symbol holder,
                                             address_step_vector *scratch, GError **error)
{
    GHashTable *known = reader->pointers->inflows;
    address_step_vector *steps = g_hash_table_lookup(known, GSIZE_TO_POINTER(holder_key(&holder)));
    if (steps)
        return steps;
    bool was_cut = reader->is_cut;
    reader->holder = holder_key(&holder);
    reader->is_cut = false;
    scratch->count = 0;
    if (!read_own_places(reader, holder, scratch, error) || !look_further(reader, scratch, error))
        return NULL;
    if (!reader->is_cut) {
        g_hash_table_insert(known, GSIZE_TO_POINTER(holder_key(&holder)),
                            steps = address_step_vector_new());
        vector_append(steps, scratch->items, scratch->count);
    }
    reader->is_cut |= was_cut;
    return scratch;
}

bool pointers_find_stores(struct pointers *pointers, struct symbol holder, size_t files,
                          address_step_vector *stores, bool *is_cut, GError **error)
{
    struct step_reader reader = {read_inflows, pointers, .files_left = files};
    g_autoptr(address_step_vector) scratch = address_step_vector_new();
    g_autoptr(holder_queue) queue = holder_queue_new();
    holder_queue_add(queue, &(struct address_step){.symbol = pointers_keep(pointers, holder)},
                     false);
    for (size_t next = 0; next < queue->count; next++) {
        struct reached_holder reached = queue->items[next];
        const address_step_vector *inflows = inflows_of(&reader, reached.by.symbol, scratch, error);
        if (!inflows)
            return false;
        VECTOR_FOREACH (const struct address_step, inflow, inflows) {
            struct address_step step = *inflow;
            if (!step_joins(&step, reached))
                continue;
            if (step.kind == INFLOW_FUNCTION)
                *vector_push(stores) = step;
            else if (step.kind == INFLOW_HOLDER)
                reader.is_cut |= !holder_queue_add(queue, &step, step.is_unsure);
            else if (!add_arguments(&reader, step, queue, error))
                return false;
        }
    }
    *is_cut |= reader.is_cut;
    return true;
}
