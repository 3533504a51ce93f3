#include "measure/measures.h"

#include "measure/imports.h"
#include "util/count.h"
#include "util/vector.h"

const char *const covered_names[] = {"yes", "no", "partial", NULL};

bool covered_parse(const char *list, unsigned *states, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list ? list : "", ",", -1);
    *states = 0;
    for (char **word = words; *word; word++) {
        unsigned state = 0;
        while (covered_names[state] && strcmp(covered_names[state], *word) != 0)
            state++;
        if (!covered_names[state])
            return fail(error, ERROR_INVALID, "covered is yes, no or partial, not '%s'", *word);
        *states |= BIT(state);
    }
    return true;
}

struct loaded_measures {
    struct measures measures; /* borrows from the rest */
    struct placed_file placed[IMPORT_KIND_COUNT];
    import_file_vector *lists[IMPORT_KIND_COUNT];
    struct snapshot *snapshot;
    const char *path;
    bool is_read;
};

static void clear_measures(void *data)
{
    struct loaded_measures *loaded = data;
    for (int kind = 0; kind < IMPORT_KIND_COUNT; kind++) {
        placed_file_release(&loaded->placed[kind]);
        import_file_vector_free(loaded->lists[kind]);
    }
}

static bool load(struct source *source, struct loaded_measures *loaded, enum import_kind kind,
                 GError **error)
{
    struct measures *measures = &loaded->measures;
    if (!measure_import(loaded->snapshot, kind, &measures->imports[kind], error))
        return false;
    const struct import *import = measures->imports[kind];
    if (!import)
        return true;
    import_file_vector *list = loaded->lists[kind] =
        measure_source_file(loaded->snapshot, loaded->path, source, import, error);
    if (!list || list->count == 0)
        return list != NULL;
    measures->files[kind] = list->items;
    return placed_file_read(&loaded->placed[kind], import, list->items, source, error);
}

static const struct cache_slot measures_slot = {sizeof(struct loaded_measures), clear_measures};

void source_measure_as(struct source *source, struct snapshot *snapshot, const char *path)
{
    struct loaded_measures *loaded = source_cache(source, &measures_slot);
    loaded->snapshot = snapshot;
    loaded->path = path;
}

static const struct loaded_measures *loaded_measures(struct source *source)
{
    struct loaded_measures *loaded = source_cache(source, &measures_slot);
    if (!loaded->snapshot)
        source_measure_as(source, source_snapshot(source), source_file(source)->path);
    if (loaded->is_read || !loaded->snapshot)
        return loaded;
    if (load(source, loaded, IMPORT_COVERAGE, source_late_error(source)))
        load(source, loaded, IMPORT_PROFILE, source_late_error(source));
    loaded->measures.coverage = loaded->placed[IMPORT_COVERAGE].coverage;
    loaded->measures.heat = loaded->placed[IMPORT_PROFILE].heat;
    for (int kind = 0; kind < IMPORT_KIND_COUNT; kind++)
        loaded->measures.stale_functions[kind] = loaded->placed[kind].carry.changed;
    loaded->is_read = true;
    return loaded;
}

const struct measures *source_measures(struct source *source)
{
    return &loaded_measures(source)->measures;
}

struct line_coverage source_line_coverage(struct source *source, uint32_t line)
{
    const struct coverage_record *record = &source_measures(source)->coverage;
    struct line_coverage coverage = {.state = COVERED_UNKNOWN, .hits = -1};
    VECTOR_FOREACH_BETWEEN (struct covered_line, found, &record->lines, line, line, line) {
        coverage.hits = (int64_t)found->hits;
        coverage.state = found->hits ? COVERED_YES : COVERED_NO;
    }
    VECTOR_FOREACH_BETWEEN (struct covered_branch, branch, &record->branches, line, line, line) {
        if (coverage.branch_count++ == 0)
            coverage.branches = branch;
        coverage.branches_taken += branch->taken > 0;
        if (coverage.state == COVERED_YES && !branch->taken && !branch->is_exception)
            coverage.state = COVERED_PARTLY;
    }
    return coverage;
}

struct function_lines {
    uint32_t definition, first, last; /* NONE, 1 and 0 where there is no function, or a stale one */
};

static struct function_lines function_around(struct source *source, uint32_t offset)
{
    struct extent function = source_function_at(source, offset);
    if (!function.name.data || !source_measures(source)->coverage.lines.count ||
        carry_is_changed(&loaded_measures(source)->placed[IMPORT_COVERAGE].carry,
                         function.name_offset))
        return (struct function_lines){NONE, 1, 0};

    struct function_lines lines = {.definition = function.name_offset};
    lines.first = source_line_number(source, function.start);
    lines.last = source_line_number(source, function.end - 1);

    return lines;
}

/* What a macro such as TEST defines has no name to match, so there the line decides. */
static int64_t hits_of(struct source *source, struct function_lines lines)
{
    const struct coverage_record *record = &source_measures(source)->coverage;
    uint64_t sum = 0;
    int64_t unnamed = -1;
    bool is_named = false;
    uint32_t first_counted = 0;
    VECTOR_FOREACH_BETWEEN (struct covered_line, line, &record->lines, line, lines.first,
                            lines.last) {
        first_counted = line->line;
        break;
    }
    VECTOR_FOREACH_BETWEEN (struct covered_function, function, &record->functions, line,
                            lines.first, lines.last) {
        if (function->definition == lines.definition) {
            is_named = true;
            count_add(&sum, function->hits);
        } else if (function->definition == NONE && function->line <= first_counted) {
            unnamed = MAX(unnamed, (int64_t)function->hits);
        }
    }
    return is_named ? (int64_t)sum : unnamed;
}

int64_t source_function_hits(struct source *source, uint32_t offset)
{
    return hits_of(source, function_around(source, offset));
}

enum covered source_function_covered(struct source *source, uint32_t offset)
{
    struct function_lines lines = function_around(source, offset);
    unsigned states = 0;
    VECTOR_FOREACH_BETWEEN (struct covered_line, line, &source_measures(source)->coverage.lines,
                            line, lines.first, lines.last)
        states |= BIT(source_line_coverage(source, line->line).state);
    int64_t hits = hits_of(source, lines);
    if (hits >= 0)
        states |= BIT(hits ? COVERED_YES : COVERED_NO);
    return states == 0                  ? COVERED_UNKNOWN
           : states == BIT(COVERED_YES) ? COVERED_YES
           : states == BIT(COVERED_NO)  ? COVERED_NO
                                        : COVERED_PARTLY;
}

const struct hot_line *source_line_heat(struct source *source, uint32_t line)
{
    VECTOR_FOREACH_BETWEEN (struct hot_line, found, &source_measures(source)->heat.lines, line,
                            line, line)
        return found;
    return NULL;
}

const struct hot_definition *source_function_heat(struct source *source, uint32_t offset)
{
    struct extent function = source_function_at(source, offset);
    uint32_t key = function.name.data ? function.name_offset : NONE;
    VECTOR_FOREACH_BETWEEN (struct hot_definition, found,
                            &source_measures(source)->heat.definitions, definition, key, key)
        return found;
    return NULL;
}

struct edge_share source_edge_share(struct source *source, const struct hit *call)
{
    struct edge_share share = {0};
    if (call->role != ROLE_REF || !(call->access & ACCESS_CALL))
        return share;
    struct extent caller = source_function_at(source, call->offset);
    uint32_t key = caller.name.data ? caller.name_offset : NONE;
    uint64_t last_total = 0;
    VECTOR_FOREACH_BETWEEN (struct hot_call, edge, &source_measures(source)->heat.calls, definition,
                            key, key) {
        if (!slice_equal(slice_of(edge->callee), call->name))
            continue;
        count_add(&share.cost, edge->cost);
        /* A callee that is both called and inlined has two edges, but one total. */
        count_add(&share.callee_total, edge->callee_total == last_total ? 0 : edge->callee_total);
        last_total = edge->callee_total;
    }
    share.cost = MIN(share.cost, share.callee_total);
    return share;
}

static bool defines_function(const struct hit *hit)
{
    return hit->role == ROLE_DEF && hit->kind == KIND_FUNCTION;
}

enum covered source_hit_covered(struct source *source, const struct hit *hit)
{
    if (defines_function(hit))
        return source_function_covered(source, hit->offset);
    uint32_t line = source_line_at(source, hit->offset).number;
    enum covered state = source_line_coverage(source, line).state;
    bool is_unreached = state == COVERED_UNKNOWN && source_function_hits(source, hit->offset) == 0;
    return is_unreached ? COVERED_NO : state;
}

void source_keep_covered(struct source *source, hit_vector *hits, unsigned states)
{
    if (states)
        VECTOR_KEEP(struct hit, hit, hits,
                    source_measures(source)->coverage.lines.count &&
                        (BIT(source_hit_covered(source, hit)) & states));
}

static struct heat_rank rank_of(struct source *source, const struct hit *hit)
{
    uint32_t number = source_line_at(source, hit->offset).number;
    const struct hot_definition *function = source_function_heat(source, hit->offset);
    const struct hot_line *line = source_line_heat(source, number);
    uint64_t function_cost = function ? function->cost.total : 0;
    uint64_t own_cost = defines_function(hit) ? function_cost : source_edge_share(source, hit).cost;
    if (!own_cost && line)
        own_cost = line->cost.total;
    int64_t runs = defines_function(hit) ? source_function_hits(source, hit->offset)
                                         : source_line_coverage(source, number).hits;
    return (struct heat_rank){{own_cost, function_cost, (uint64_t)MAX(runs, 0)}};
}

int heat_rank_compare(const struct heat_rank *a, const struct heat_rank *b)
{
    int order = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(a->keys) && order == 0; i++)
        order = count_compare(b->keys[i], a->keys[i]);
    return order;
}

struct heat_rank source_hottest_rank(struct source *source, const struct hit *hits, size_t count)
{
    struct heat_rank hottest = {0};
    for (size_t i = 0; i < count; i++) {
        struct heat_rank rank = rank_of(source, &hits[i]);
        if (heat_rank_compare(&rank, &hottest) < 0)
            hottest = rank;
    }
    return hottest;
}

struct ranked_hit {
    struct heat_rank rank;
    struct hit hit;
};
DEFINE_VECTOR(ranked_hit_vector, struct ranked_hit)

static int compare_ranked(const void *a, const void *b)
{
    return heat_rank_compare(&((const struct ranked_hit *)a)->rank,
                             &((const struct ranked_hit *)b)->rank);
}

hit_vector *source_hits_by_heat(struct source *source, const hit_vector *hits)
{
    g_autoptr(ranked_hit_vector) ranked = ranked_hit_vector_new();
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct ranked_hit item = {rank_of(source, hit), *hit};
        *vector_push(ranked) = item;
    }
    vector_sort(ranked, compare_ranked);
    hit_vector *sorted = hit_vector_new();
    for (size_t i = 0; i < ranked->count; i++)
        *vector_push(sorted) = ranked->items[i].hit;
    return sorted;
}

bool measure_check_available(struct snapshot *snapshot, unsigned states, bool sorts_hot,
                             GError **error)
{
    const struct import *coverage = NULL;
    if (states)
        return measure_require_import(snapshot, IMPORT_COVERAGE, error) != NULL;
    return !sorts_hot || (measure_import(snapshot, IMPORT_COVERAGE, &coverage, error) &&
                          (coverage || measure_require_import(snapshot, IMPORT_PROFILE, error)));
}
