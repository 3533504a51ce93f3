/* Each list is its length, then its items' fields as varints. NONE is stored as 0, by adding 1.
 * The records of format 1 end before their last lists. */
#include "store/records/import_records.h"

#include "util/bytes.h"
#include "util/count.h"

/* With its NUL, so that a reader can borrow it; NULL is empty. */
static void put_string(byte_vector *out, const char *string)
{
    put_slice(out, (struct slice){string, string ? strlen(string) + 1 : 0});
}

static const char *get_optional_string(struct reader *in)
{
    struct slice bytes = get_slice(in);
    if (bytes.length && bytes.data[bytes.length - 1] == '\0')
        return bytes.data;
    if (bytes.length)
        reader_fail(in);
    return NULL;
}

static const char *get_string(struct reader *in)
{
    const char *string = get_optional_string(in);
    if (!string)
        reader_fail(in);
    return string ? string : "";
}

static uint32_t get_u32(struct reader *in)
{
    return get_bounded(in, UINT32_MAX);
}

static uint64_t get_count(struct reader *in)
{
    uint64_t count = get_varint(in);
    return MIN(count, COUNT_MAX);
}

/* An item takes a byte at least, which bounds what a damaged length can allocate. */
static uint32_t get_length(struct reader *in)
{
    return get_bounded(in, (uint32_t)MIN(in->left, UINT32_MAX));
}

static uint32_t get_index(struct reader *in, size_t count)
{
    if (count == 0)
        reader_fail(in);
    return get_bounded(in, (uint32_t)count - 1);
}

static void put_cost(byte_vector *out, struct cost cost)
{
    put_varint(out, cost.self);
    put_varint(out, cost.total);
}

static struct cost get_cost(struct reader *in)
{
    uint64_t self = get_count(in);
    return (struct cost){self, get_count(in)};
}

static struct reader reader_of_bytes(GBytes *bytes)
{
    return reader_of((struct slice){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)});
}

static void put_fingerprint(byte_vector *out, const struct fingerprint *fingerprint)
{
    put_varint(out, fingerprint->lines.count);
    VECTOR_FOREACH (const uint32_t, hash, &fingerprint->lines)
        put_varint(out, *hash);
    put_varint(out, fingerprint->functions.count);
    VECTOR_FOREACH (const struct function_span, span, &fingerprint->functions) {
        put_varint(out, span->definition);
        put_varint(out, span->name);
        put_varint(out, span->line);
        put_varint(out, span->first_line - 1);
        put_varint(out, span->last_line - 1);
    }
}

static void get_fingerprint(struct reader *in, struct fingerprint *fingerprint)
{
    if (in->left == 0)
        return;
    for (uint32_t left = get_length(in); left > 0; left--)
        *vector_push(&fingerprint->lines) = get_u32(in);
    for (uint32_t left = get_length(in); left > 0; left--) {
        struct function_span span = {.definition = get_u32(in)};
        span.name = get_u32(in);
        span.line = get_u32(in);
        span.first_line = get_index(in, fingerprint->lines.count) + 1;
        span.last_line = get_index(in, fingerprint->lines.count) + 1;
        *vector_push(&fingerprint->functions) = span;
    }
}

GBytes *coverage_record_write(const struct coverage_record *record)
{
    byte_vector out = {0};
    put_varint(&out, record->lines.count);
    VECTOR_FOREACH (const struct covered_line, line, &record->lines) {
        put_varint(&out, line->line);
        put_varint(&out, line->hits);
    }
    put_varint(&out, record->branches.count);
    VECTOR_FOREACH (const struct covered_branch, branch, &record->branches) {
        put_varint(&out, branch->line);
        put_varint(&out, branch->taken);
        put_varint(&out, branch->is_evaluated + 2U * branch->is_exception);
    }
    put_varint(&out, record->functions.count);
    VECTOR_FOREACH (const struct covered_function, function, &record->functions) {
        put_string(&out, function->symbol);
        put_varint(&out, function->line);
        put_varint(&out, function->definition + 1);
        put_varint(&out, function->hits);
    }
    put_fingerprint(&out, &record->fingerprint);
    return g_bytes_new_take(out.items, out.count);
}

bool coverage_record_read(struct coverage_record *record, GBytes *bytes)
{
    struct reader in = reader_of_bytes(bytes);
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct covered_line line = {.line = get_u32(&in)};
        line.hits = get_count(&in);
        *vector_push(&record->lines) = line;
    }
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct covered_branch branch = {.line = get_u32(&in)};
        branch.taken = get_count(&in);
        uint32_t flags = get_u32(&in);
        branch.is_evaluated = flags & 1;
        branch.is_exception = flags & 2;
        *vector_push(&record->branches) = branch;
    }
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct covered_function function = {.symbol = get_string(&in)};
        function.line = get_u32(&in);
        function.definition = get_u32(&in) - 1;
        function.hits = get_count(&in);
        *vector_push(&record->functions) = function;
    }
    get_fingerprint(&in, &record->fingerprint);
    return !in.failed;
}

GBytes *heat_record_write(const struct heat_record *record)
{
    byte_vector out = {0};
    put_varint(&out, record->lines.count);
    VECTOR_FOREACH (const struct hot_line, line, &record->lines) {
        put_varint(&out, line->line);
        put_cost(&out, line->cost);
    }
    put_varint(&out, record->definitions.count);
    VECTOR_FOREACH (const struct hot_definition, function, &record->definitions) {
        put_varint(&out, function->definition);
        put_varint(&out, function->function);
        put_cost(&out, function->cost);
    }
    put_varint(&out, record->calls.count);
    VECTOR_FOREACH (const struct hot_call, call, &record->calls) {
        put_varint(&out, call->definition);
        put_string(&out, call->callee);
        put_varint(&out, call->cost);
        put_varint(&out, call->callee_total);
    }
    put_fingerprint(&out, &record->fingerprint);
    return g_bytes_new_take(out.items, out.count);
}

bool heat_record_read(struct heat_record *record, GBytes *bytes)
{
    struct reader in = reader_of_bytes(bytes);
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct hot_line line = {.line = get_u32(&in)};
        line.cost = get_cost(&in);
        *vector_push(&record->lines) = line;
    }
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct hot_definition function = {.definition = get_u32(&in)};
        function.function = get_u32(&in);
        function.cost = get_cost(&in);
        *vector_push(&record->definitions) = function;
    }
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct hot_call call = {.definition = get_u32(&in)};
        call.callee = get_string(&in);
        call.cost = get_count(&in);
        call.callee_total = get_count(&in);
        *vector_push(&record->calls) = call;
    }
    get_fingerprint(&in, &record->fingerprint);
    return !in.failed;
}

GBytes *profile_record_write(const struct profile_record *record)
{
    byte_vector out = {0};
    put_varint(&out, record->frames_are_estimated);
    put_varint(&out, record->functions.count);
    VECTOR_FOREACH (const struct hot_function, function, &record->functions) {
        put_string(&out, function->name);
        put_string(&out, function->path);
        put_varint(&out, function->line);
        put_varint(&out, function->definition + 1);
        put_varint(&out, function->candidates);
        put_cost(&out, function->cost);
    }
    put_varint(&out, record->edges.count);
    VECTOR_FOREACH (const struct hot_edge, edge, &record->edges) {
        put_varint(&out, edge->caller);
        put_varint(&out, edge->callee);
        put_varint(&out, edge->cost);
        put_varint(&out, edge->is_inlined);
    }
    put_varint(&out, record->frames.count);
    VECTOR_FOREACH (const struct hot_frame, frame, &record->frames) {
        put_varint(&out, frame->parent + 1);
        put_varint(&out, frame->function);
        put_varint(&out, frame->cost);
        put_varint(&out, frame->is_inlined);
    }
    VECTOR_FOREACH (const struct hot_function, function, &record->functions) {
        put_varint(&out, function->is_jit);
        put_string(&out, function->search_name);
    }
    put_varint(&out, record->lines.count);
    VECTOR_FOREACH (const struct function_line, line, &record->lines) {
        put_varint(&out, line->function);
        put_varint(&out, line->line);
        put_cost(&out, line->cost);
    }
    return g_bytes_new_take(out.items, out.count);
}

bool profile_record_read(struct profile_record *record, GBytes *bytes)
{
    struct reader in = reader_of_bytes(bytes);
    record->frames_are_estimated = get_u32(&in);
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct hot_function function = {.name = get_string(&in)};
        function.path = get_optional_string(&in);
        function.line = get_u32(&in);
        function.definition = get_u32(&in) - 1;
        function.candidates = get_u32(&in);
        function.cost = get_cost(&in);
        *vector_push(&record->functions) = function;
    }
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct hot_edge edge = {.caller = get_index(&in, record->functions.count)};
        edge.callee = get_index(&in, record->functions.count);
        edge.cost = get_count(&in);
        edge.is_inlined = get_u32(&in);
        *vector_push(&record->edges) = edge;
    }
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct hot_frame frame = {.parent = get_bounded(&in, (uint32_t)record->frames.count) - 1};
        frame.function = get_index(&in, record->functions.count);
        frame.cost = get_count(&in);
        frame.is_inlined = get_u32(&in);
        *vector_push(&record->frames) = frame;
    }
    if (in.left == 0)
        return !in.failed;
    VECTOR_FOREACH (struct hot_function, function, &record->functions) {
        function->is_jit = get_u32(&in);
        function->search_name = get_optional_string(&in);
    }
    for (uint32_t left = get_length(&in); left > 0; left--) {
        struct function_line line = {.function = get_index(&in, record->functions.count)};
        line.line = get_u32(&in);
        line.cost = get_cost(&in);
        *vector_push(&record->lines) = line;
    }
    return !in.failed;
}

void fingerprint_release(struct fingerprint *fingerprint)
{
    vector_release(&fingerprint->lines);
    vector_release(&fingerprint->functions);
}

void coverage_record_release(struct coverage_record *record)
{
    vector_release(&record->lines);
    fingerprint_release(&record->fingerprint);
    vector_release(&record->branches);
    vector_release(&record->functions);
}

void heat_record_release(struct heat_record *record)
{
    vector_release(&record->lines);
    vector_release(&record->definitions);
    vector_release(&record->calls);
    fingerprint_release(&record->fingerprint);
}

void profile_record_release(struct profile_record *record)
{
    vector_release(&record->functions);
    vector_release(&record->edges);
    vector_release(&record->frames);
    vector_release(&record->lines);
}
