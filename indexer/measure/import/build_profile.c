/* From a profile's samples to the records of an import. */
#include "measure/import/builder.h"

#include "measure/fingerprint.h"
#include "measure/import/costs.h"
#include "util/count.h"
#include "util/order.h"
#include "util/vector.h"

enum { HOTTEST_LINES = 10 }; /* that are kept with each function */

struct profile_builder {
    struct attribution attribution;
    struct costs costs;
    struct profile_record record; /* its functions are numbered as their accounts are */
    GHashTable *files;            /* struct heat_record, by path */
};

static void free_file(void *item)
{
    heat_record_release(item);
    g_free(item);
}

static const struct known_function *known(const struct profile_builder *profile, uint64_t function)
{
    return &profile->attribution.functions.list.items[function];
}

static uint32_t place_of(struct profile_builder *profile, uint64_t function)
{
    return numbering_of(&profile->costs.functions.keys, function, 0);
}

static struct heat_record *heat_of(struct profile_builder *profile,
                                   const struct known_function *function)
{
    struct heat_record *heat = g_hash_table_lookup(profile->files, function->path);
    if (!heat)
        g_hash_table_insert(profile->files, (void *)function->path,
                            heat = g_new0(struct heat_record, 1));
    return heat;
}

static void add_functions(struct profile_builder *profile)
{
    const struct cost_table *cost_table = &profile->costs.functions;
    for (uint32_t i = 0; i < cost_table->accounts.count; i++) {
        const struct known_function *function =
            known(profile, cost_table->keys.pairs.items[i].first);
        struct cost cost = cost_table->accounts.items[i].cost;
        *vector_push(&profile->record.functions) = (struct hot_function){
            function->name,
            function->path,
            function->line,
            function->definition,
            function->candidates,
            cost,
            .is_jit = function->is_jit,
            .search_name = function->candidates ? function->search_name : NULL};
        struct heat_record *heat = function->path ? heat_of(profile, function) : NULL;
        if (heat && !function->is_lambda && function->definition != NONE)
            *vector_push(&heat->definitions) =
                (struct hot_definition){function->definition, i, cost};
    }
}

static int compare_function_lines(const void *left, const void *right)
{
    const struct function_line *a = left, *b = right;
    return a->function != b->function       ? count_compare(a->function, b->function)
           : a->cost.self != b->cost.self   ? count_compare(b->cost.self, a->cost.self)
           : a->cost.total != b->cost.total ? count_compare(b->cost.total, a->cost.total)
                                            : count_compare(a->line, b->line);
}

static void add_lines(struct profile_builder *profile)
{
    const struct cost_table *cost_table = &profile->costs.lines;
    for (size_t i = 0; i < cost_table->accounts.count; i++) {
        struct number_pair key = cost_table->keys.pairs.items[i];
        struct heat_record *heat = heat_of(profile, known(profile, key.first));
        *vector_push(&heat->lines) =
            (struct hot_line){(uint32_t)key.second, cost_table->accounts.items[i].cost};
        *vector_push(&profile->record.lines) = (struct function_line){
            place_of(profile, key.first), (uint32_t)key.second, cost_table->accounts.items[i].cost};
    }
    vector_sort(&profile->record.lines, compare_function_lines);
    uint32_t function = NONE, rank = 0;
    VECTOR_KEEP(struct function_line, line, &profile->record.lines,
                (rank = line->function == function ? rank + 1 : 0, function = line->function,
                 rank < HOTTEST_LINES));
}

static void add_edges(struct profile_builder *profile)
{
    const struct cost_table *cost_table = &profile->costs.edges;
    for (size_t i = 0; i < cost_table->accounts.count; i++) {
        struct number_pair key = cost_table->keys.pairs.items[i];
        struct hot_edge edge = {place_of(profile, key.first), place_of(profile, key.second / 2),
                                cost_table->accounts.items[i].cost.total, key.second % 2};
        uint64_t callee_total = profile->record.functions.items[edge.callee].cost.total;
        edge.cost = MIN(edge.cost, callee_total);
        *vector_push(&profile->record.edges) = edge;
        const struct known_function *caller = known(profile, key.first);
        const struct known_function *callee = known(profile, key.second / 2);
        struct heat_record *heat = caller->path ? heat_of(profile, caller) : NULL;
        if (heat)
            *vector_push(&heat->calls) = (struct hot_call){
                caller->definition, callee->plain_name ? callee->plain_name : callee->name,
                edge.cost, callee_total};
    }
}

static void add_frames(struct profile_builder *profile)
{
    const struct cost_table *cost_table = &profile->costs.frames;
    for (size_t i = 0; i < cost_table->accounts.count; i++) {
        struct number_pair key = cost_table->keys.pairs.items[i];
        *vector_push(&profile->record.frames) =
            (struct hot_frame){(uint32_t)key.first, place_of(profile, key.second / 2),
                               cost_table->accounts.items[i].cost.total, key.second % 2};
    }
}

/* A lambda that is counted apart shares lines with its function, whose total may include it. */
static void merge_lines(struct heat_record *record)
{
    struct hot_line *kept = NULL;
    vector_sort(&record->lines, compare_u32);
    VECTOR_FOREACH (const struct hot_line, line, &record->lines) {
        if (!kept || kept->line != line->line) {
            kept = kept ? kept + 1 : record->lines.items;
            *kept = *line;
            continue;
        }
        count_add(&kept->cost.self, line->cost.self);
        kept->cost.total = MAX(MAX(kept->cost.total, line->cost.total), kept->cost.self);
    }
    record->lines.count = kept ? (size_t)(kept - record->lines.items) + 1 : 0;
}

static bool add_files(struct import_builder *builder, struct profile_builder *profile,
                      GError **error)
{
    g_autoptr(Source) source = source_new();
    GHashTableIter files;
    g_hash_table_iter_init(&files, profile->files);
    for (void *path, *item; g_hash_table_iter_next(&files, &path, &item);) {
        struct heat_record *heat = item;
        if (!source_load_path(source, builder->snapshot, path, error))
            return false;
        merge_lines(heat);
        vector_sort(&heat->definitions, compare_u32);
        vector_sort(&heat->calls, compare_u32);
        fingerprint_take(&heat->fingerprint, source);
        struct import_file file = {
            .path = g_strdup(path),
            .hash = content_hash_of(source_text(source)),
            .stale = g_strdup(g_hash_table_lookup(profile->attribution.stale, path)),
            .record = heat_record_write(heat)};
        *vector_push(builder->files) = file;
        if (file.stale)
            import_builder_note(builder, "stale: %s: %s", file.path, file.stale);
        if (!source_check(source, error))
            return false;
    }
    return true;
}

static void report(struct import_builder *builder, const struct profile_record *record)
{
    builder->report->functions = record->functions.count;
    VECTOR_FOREACH (const struct hot_function, function, &record->functions) {
        builder->report->resolved_functions += function->path != NULL;
        count_add(&builder->report->resolved_cost, function->path ? function->cost.self : 0);
        if (function->candidates)
            import_builder_note(builder, "ambiguous: %u definitions fit %s", function->candidates,
                                function->name);
    }
}

bool build_profile(struct import_builder *builder, const struct samples *samples, GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file);
    struct profile_builder profile = {.files = files};
    bool ok = attribute_sites(builder, samples, &profile.attribution, error);
    if (ok) {
        costs_add_up(&profile.costs, samples, &profile.attribution);
        add_functions(&profile);
        add_lines(&profile);
        add_edges(&profile);
        add_frames(&profile);
        profile.record.frames_are_estimated = samples->has_only_calls;
        builder->record = profile_record_write(&profile.record);
        report(builder, &profile.record);
        ok = add_files(builder, &profile, error);
    }
    profile_record_release(&profile.record);
    costs_release(&profile.costs);
    attribution_release(&profile.attribution);
    return ok;
}
