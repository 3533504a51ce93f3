#include "measure/coverage.h"

#include "facts/demangle.h"
#include "measure/placed_file.h"
#include "util/count.h"

import_file_vector *coverage_roll_up(const import_file_vector *files, const char *folder)
{
    import_file_vector *entries = import_file_vector_new();
    struct import_file *entry = NULL;
    VECTOR_FOREACH (const struct import_file, file, files) {
        const char *slash = strchr(file->path + strlen(folder), '/');
        size_t length = slash ? (size_t)(slash + 1 - file->path) : strlen(file->path);
        if (!entry || !slice_equal(slice_of(entry->path), (struct slice){file->path, length})) {
            struct import_file fresh = {.path = g_strndup(file->path, length)};
            *vector_push(entries) = fresh;
            entry = &entries->items[entries->count - 1];
        }
        tallies_add(entry->tallies, file->tallies);
        if (file->stale && !entry->stale)
            entry->stale = g_strdup(slash ? "it holds a file that is stale" : file->stale);
    }
    return entries;
}

void coverage_sum(const import_file_vector *files, struct tally sums[TALLY_COUNT])
{
    memset(sums, 0, TALLY_COUNT * sizeof *sums);
    for (size_t i = 0; i < files->count; i++)
        tallies_add(sums, files->items[i].tallies);
}

static int compare_names(const void *left, const void *right)
{
    const struct function_coverage *a = left, *b = right;
    return strcmp(a->name, b->name);
}

static int compare_hits(const void *left, const void *right)
{
    const struct function_coverage *a = left, *b = right;
    return count_compare(b->hits, a->hits);
}

function_coverage_vector *coverage_functions(struct snapshot *snapshot, const struct import *import,
                                             const struct import_file *file,
                                             enum function_order order, GError **error)
{
    g_autoptr(function_coverage_vector) functions = function_coverage_vector_new();
    struct placed_file placed = {0};
    bool is_placed = import_file_is_placed(file);
    bool ok = is_placed ? placed_file_load(&placed, import, file, snapshot, error)
                        : import_check_record(
                              import, coverage_record_read(&placed.coverage, file->record), error);
    VECTOR_FOREACH (const struct covered_function, covered, &placed.coverage.functions) {
        struct function_coverage function = {g_strdup(covered->symbol), demangle(covered->symbol),
                                             is_placed ? covered->line : 0, covered->hits,
                                             covered->is_stale || !is_placed};
        *vector_push(functions) = function;
    }
    placed_file_release(&placed);
    if (order != FUNCTIONS_BY_LINE)
        vector_sort(functions, order == FUNCTIONS_BY_NAME ? compare_names : compare_hits);
    return ok ? g_steal_pointer(&functions) : NULL;
}
