/* From a profile's samples to the records of an import. */
#include "overlay/draft.h"

#include "base/count.h"
#include "base/sorted.h"
#include "overlay/costs.h"
#include "query/measured/imports.h"

struct heated_file {
    int64_t content;
    struct heat_record record;
};

struct builder {
    struct resolution resolution;
    struct costs costs;
    struct profile_record record; /* its functions are numbered as their accounts are */
    GHashTable *files;            /* struct heated_file, by path */
};

static void free_file(void *item)
{
    struct heated_file *file = item;
    heat_record_release(&file->record);
    g_free(file);
}

static const struct known_function *known(const struct builder *builder, uint64_t function)
{
    return &builder->resolution.functions.items[function];
}

static uint32_t place_of(struct builder *builder, uint64_t function)
{
    return numbering_of(&builder->costs.functions.keys, function, 0);
}

static struct heat_record *heat_of(struct builder *builder, const struct known_function *function)
{
    struct heated_file *file = g_hash_table_lookup(builder->files, function->path);
    if (!file) {
        file = g_new0(struct heated_file, 1);
        file->content = function->content;
        g_hash_table_insert(builder->files, (void *)function->path, file);
    }
    return &file->record;
}

static void add_functions(struct builder *builder)
{
    const struct ledger *ledger = &builder->costs.functions;
    for (uint32_t i = 0; i < ledger->accounts.count; i++) {
        const struct known_function *function = known(builder, ledger->keys.pairs.items[i].first);
        struct cost cost = ledger->accounts.items[i].cost;
        *vector_push(&builder->record.functions) =
            (struct hot_function){function->name,       function->path,       function->line,
                                  function->definition, function->candidates, cost};
        struct heat_record *heat = function->path ? heat_of(builder, function) : NULL;
        if (heat && !function->is_lambda)
            *vector_push(&heat->definitions) =
                (struct hot_definition){function->definition, i, cost};
    }
}

static void add_lines(struct builder *builder)
{
    const struct ledger *ledger = &builder->costs.lines;
    for (size_t i = 0; i < ledger->accounts.count; i++) {
        struct pair key = ledger->keys.pairs.items[i];
        struct heat_record *heat = heat_of(builder, known(builder, key.first));
        *vector_push(&heat->lines) =
            (struct hot_line){(uint32_t)key.second, ledger->accounts.items[i].cost};
    }
}

static void add_edges(struct builder *builder)
{
    const struct ledger *ledger = &builder->costs.edges;
    for (size_t i = 0; i < ledger->accounts.count; i++) {
        struct pair key = ledger->keys.pairs.items[i];
        struct hot_edge edge = {place_of(builder, key.first), place_of(builder, key.second / 2),
                                ledger->accounts.items[i].cost.total, key.second % 2};
        uint64_t callee_total = builder->record.functions.items[edge.callee].cost.total;
        edge.cost = MIN(edge.cost, callee_total);
        *vector_push(&builder->record.edges) = edge;
        const struct known_function *caller = known(builder, key.first);
        const struct known_function *callee = known(builder, key.second / 2);
        struct heat_record *heat = caller->path ? heat_of(builder, caller) : NULL;
        if (heat)
            *vector_push(&heat->calls) = (struct hot_call){
                caller->definition, callee->plain_name ? callee->plain_name : callee->name,
                edge.cost, callee_total};
    }
}

static void add_frames(struct builder *builder)
{
    const struct ledger *ledger = &builder->costs.frames;
    for (size_t i = 0; i < ledger->accounts.count; i++) {
        struct pair key = ledger->keys.pairs.items[i];
        *vector_push(&builder->record.frames) =
            (struct hot_frame){(uint32_t)key.first, place_of(builder, key.second / 2),
                               ledger->accounts.items[i].cost.total, key.second % 2};
    }
}

/* The items of a heat_record all start with their key. */
static int compare_keys(const void *a, const void *b)
{
    return count_compare(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* A lambda that is counted apart shares lines with its function, whose total may include it. */
static void merge_lines(struct heat_record *record)
{
    struct hot_line *kept = NULL;
    vector_sort(&record->lines, compare_keys);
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

static bool add_files(struct draft *draft, struct builder *builder, GError **error)
{
    GHashTableIter files;
    g_hash_table_iter_init(&files, builder->files);
    for (void *path, *item; g_hash_table_iter_next(&files, &path, &item);) {
        struct heated_file *heated = item;
        struct import_file file = {0};
        if (!query_content_hash(draft->query, heated->content, &file.hash, error))
            return false;
        merge_lines(&heated->record);
        vector_sort(&heated->record.definitions, compare_keys);
        vector_sort(&heated->record.calls, compare_keys);
        file.path = g_strdup(path);
        file.record = heat_record_write(&heated->record);
        g_array_append_val(draft->files, file);
    }
    return true;
}

static void report(struct draft *draft, const struct profile_record *record)
{
    draft->report->functions = record->functions.count;
    VECTOR_FOREACH (const struct hot_function, function, &record->functions) {
        draft->report->resolved_functions += function->path != NULL;
        count_add(&draft->report->resolved_cost, function->path ? function->cost.self : 0);
        if (function->candidates)
            draft_note(draft, "ambiguous: %u definitions fit %s", function->candidates,
                       function->name);
    }
}

bool draft_profile(struct draft *draft, const struct samples *samples, GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file);
    struct builder builder = {.files = files};
    bool ok = resolve_sites(draft, samples, &builder.resolution, error);
    if (ok) {
        costs_add_up(&builder.costs, samples, &builder.resolution);
        add_functions(&builder);
        add_lines(&builder);
        add_edges(&builder);
        add_frames(&builder);
        if (samples->has_only_calls)
            costs_estimate_frames(&builder.record, samples->cost);
        draft->record = profile_record_write(&builder.record);
        report(draft, &builder.record);
        ok = add_files(draft, &builder, error);
    }
    profile_record_release(&builder.record);
    costs_release(&builder.costs);
    resolution_release(&builder.resolution);
    return ok;
}
