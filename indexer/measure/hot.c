#include "measure/hot.h"

#include "measure/measures.h"
#include "snapshot/files.h"
#include "util/count.h"

static int compare_places(const struct hot_function *a, const struct hot_function *b)
{
    int order = g_strcmp0(a->path, b->path);
    return order ? order : count_compare(a->definition, b->definition);
}

static int compare_by_place(const void *a, const void *b)
{
    return compare_places(*(struct hot_function *const *)a, *(struct hot_function *const *)b);
}

/* The carry of a file whose counts have no place is empty. */
static void carry_hot_function(struct profile_record *record, struct hot_function *function,
                               const struct carry *carry)
{
    struct carried_function now = carry_function(carry, function->definition, function->line);
    function->definition = now.definition;
    function->line = now.line;
    function->is_stale = now.is_changed;
    uint32_t number = (uint32_t)(function - record->functions.items);
    for (size_t i = VECTOR_LOWER_BOUND(struct function_line, &record->lines, function, number);
         i < record->lines.count && record->lines.items[i].function == number; i++)
        record->lines.items[i].line = carry_line(carry, record->lines.items[i].line);
}

static bool follow_edits(struct profile *profile, struct snapshot *snapshot, GError **error)
{
    struct profile_record *record = &profile->record;
    g_autoptr(import_file_vector) files =
        measure_import_files(snapshot, profile->import, "", false, error);
    if (!files)
        return false;
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    VECTOR_FOREACH (struct hot_function, function, &record->functions)
        if (function->path)
            g_ptr_array_add(functions, function);
    g_ptr_array_sort(functions, compare_by_place);
    guint next = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const struct import_file *file = &files->items[i];
        struct placed_file placed = {0};
        ok = !file->is_edited || placed_file_load(&placed, profile->import, file, snapshot, error);
        for (; next < functions->len; next++) {
            struct hot_function *function = functions->pdata[next];
            if (strcmp(function->path, file->path) != 0)
                break;
            if (file->is_edited || file->stale)
                carry_hot_function(record, function, &placed.carry);
        }
        placed_file_release(&placed);
    }
    VECTOR_KEEP(struct function_line, line, &record->lines, line->line != 0);
    return ok;
}

static int compare_edges(const void *left, const void *right)
{
    const struct hot_edge *a = left, *b = right;
    return a->callee != b->callee ? count_compare(a->callee, b->callee)
           : a->cost != b->cost   ? count_compare(b->cost, a->cost)
                                  : count_compare(a->caller, b->caller);
}

bool profile_load_import(struct profile *profile, struct snapshot *snapshot,
                         const struct import *import, GError **error)
{
    *profile = (struct profile){.import = import};
    if (profile->import)
        profile->bytes = measure_import_record(snapshot, profile->import, error);
    bool ok = profile->bytes &&
              import_check_record(profile->import,
                                  profile_record_read(&profile->record, profile->bytes), error) &&
              follow_edits(profile, snapshot, error);
    vector_sort(&profile->record.edges, compare_edges);
    return ok;
}

bool profile_load(struct profile *profile, struct snapshot *snapshot, GError **error)
{
    return profile_load_import(profile, snapshot,
                               measure_require_import(snapshot, IMPORT_PROFILE, error), error);
}

void profile_release(struct profile *profile)
{
    if (profile->baseline)
        profile_release(profile->baseline);
    g_clear_pointer(&profile->baseline, g_free);
    g_clear_pointer(&profile->counterparts, g_free);
    profile_record_release(&profile->record);
    g_clear_pointer(&profile->bytes, g_bytes_unref);
}

/* With no baseline, the difference is all of the cost. */
static uint64_t difference(uint64_t before, uint64_t after)
{
    return MAX(before, after) - MIN(before, after);
}

static int compare_functions(const void *left, const void *right, void *by)
{
    const struct hot_function *a = *(void *const *)left, *b = *(void *const *)right;
    enum hot_order wanted = *(enum hot_order *)by;
    int self = count_compare(difference(b->before.self, b->cost.self),
                             difference(a->before.self, a->cost.self));
    int total = count_compare(difference(b->before.total, b->cost.total),
                              difference(a->before.total, a->cost.total));
    int order = wanted == HOT_BY_PATH                       ? compare_places(a, b)
                : (wanted == HOT_BY_SELF && self) || !total ? self
                                                            : total;
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : compare_places(a, b);
}

static bool keep_covered(GPtrArray *functions, struct snapshot *snapshot, unsigned states,
                         GError **error)
{
    g_ptr_array_sort(functions, compare_by_place);
    g_autoptr(Source) source = source_new();
    const char *loaded = NULL;
    bool ok = measure_check_available(snapshot, states, false, error);
    guint kept = 0;
    for (guint i = 0; ok && i < functions->len; i++) {
        struct hot_function *function = functions->pdata[i];
        if (function->is_stale || function->definition == NONE)
            continue;
        if (g_strcmp0(loaded, function->path) != 0)
            ok = source_check(source, error) &&
                 source_load_path(source, snapshot, loaded = function->path, error);
        if (ok && (BIT(source_function_covered(source, function->definition)) & states))
            functions->pdata[kept++] = function;
    }
    g_ptr_array_set_size(functions, (int)kept);
    ok = ok && source_check(source, error);
    return ok;
}

static bool is_at(const struct hot_function *function, const char *path)
{
    if (!*path || !function->path)
        return !*path;
    return g_str_has_prefix(function->path, path) &&
           (g_str_has_suffix(path, "/") || strchr("/", function->path[strlen(path)]));
}

GPtrArray *profile_functions(const struct profile *profile, struct snapshot *snapshot,
                             const struct hot_request *request, GError **error)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    VECTOR_FOREACH (struct hot_function, function, &profile->record.functions)
        if (is_at(function, request->path))
            g_ptr_array_add(functions, function);
    if (request->covered && !keep_covered(functions, snapshot, request->covered, error))
        return NULL;
    enum hot_order order = request->order;
    g_ptr_array_sort_with_data(functions, compare_functions, &order);
    return g_steal_pointer(&functions);
}

GPtrArray *profile_callers(const struct profile *profile, const struct hot_function *function)
{
    const struct profile_record *record = &profile->record;
    uint32_t callee = (uint32_t)(function - record->functions.items);
    GPtrArray *edges = g_ptr_array_new();
    VECTOR_FOREACH_BETWEEN (struct hot_edge, edge, &record->edges, callee, callee, callee)
        g_ptr_array_add(edges, (void *)edge);
    return edges;
}

static int compare_edge_costs(const void *a, const void *b)
{
    return count_compare((*(struct hot_edge *const *)b)->cost,
                         (*(struct hot_edge *const *)a)->cost);
}

GPtrArray *profile_callees(const struct profile *profile, const struct hot_function *function)
{
    GPtrArray *edges = g_ptr_array_new();
    VECTOR_FOREACH (struct hot_edge, edge, &profile->record.edges)
        if (&profile->record.functions.items[edge->caller] == function)
            g_ptr_array_add(edges, edge);
    g_ptr_array_sort(edges, compare_edge_costs);
    return edges;
}

const char **profile_inlined_into(const struct profile *profile,
                                  const struct hot_function *function)
{
    g_autoptr(GPtrArray) edges = profile_callers(profile, function);
    const char **names = g_new0(const char *, edges->len + 1);
    for (guint i = 0, count = 0; i < edges->len; i++) {
        const struct hot_edge *edge = edges->pdata[i];
        if (edge->is_inlined)
            names[count++] = profile->record.functions.items[edge->caller].name;
    }
    return names;
}

size_t profile_hottest_lines(const struct profile *profile, const struct hot_function *function,
                             const struct function_line **lines)
{
    const struct profile_record *record = &profile->record;
    uint32_t number = (uint32_t)(function - record->functions.items);
    size_t first = VECTOR_LOWER_BOUND(struct function_line, &record->lines, function, number);
    size_t end = VECTOR_LOWER_BOUND(struct function_line, &record->lines, function, number + 1);
    *lines = first < end ? &record->lines.items[first] : NULL;
    return end - MIN(first, end);
}

struct cost_change cost_change_of(uint64_t before, uint64_t after)
{
    struct cost_change change;
    g_strlcpy(change.text, after == before ? "0" : after == 0 ? "gone" : "new", sizeof change.text);
    double rate = 100 * ((double)after - (double)before) / (double)MAX(before, 1);
    if (before && after && before != after)
        g_snprintf(change.text, sizeof change.text, ABS(rate) < 1000 ? "%+.1f%%" : "%+.0f%%", rate);
    return change;
}
