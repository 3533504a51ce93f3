#include "query/measured/coverage.h"

#include "base/count.h"
#include "query/demangle.h"
#include "store/import_records.h"

GArray *coverage_roll_up(const GArray *files, const char *folder)
{
    GArray *entries = import_file_list_new();
    struct import_file *entry = NULL;
    for (guint i = 0; i < files->len; i++) {
        const struct import_file *file = &g_array_index(files, struct import_file, i);
        const char *slash = strchr(file->path + strlen(folder), '/');
        size_t length = slash ? (size_t)(slash + 1 - file->path) : strlen(file->path);
        if (!entry || !slice_equal(slice_of(entry->path), (struct slice){file->path, length})) {
            struct import_file fresh = {.path = g_strndup(file->path, length)};
            g_array_append_val(entries, fresh);
            entry = &g_array_index(entries, struct import_file, entries->len - 1);
        }
        tallies_add(entry->tallies, file->tallies);
        if (file->stale && !entry->stale)
            entry->stale = g_strdup(slash ? "it holds a file that is stale" : file->stale);
    }
    return entries;
}

void coverage_sum(const GArray *files, struct tally sums[TALLY_COUNT])
{
    memset(sums, 0, TALLY_COUNT * sizeof *sums);
    for (guint i = 0; i < files->len; i++)
        tallies_add(sums, g_array_index(files, struct import_file, i).tallies);
}

static void clear_function(void *item)
{
    struct function_coverage *function = item;
    g_free(function->mangled);
    g_free(function->name);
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

GArray *coverage_functions(const struct import *import, const struct import_file *file,
                           enum function_order order, GError **error)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(struct function_coverage));
    g_array_set_clear_func(functions, clear_function);
    struct coverage_record record = {0};
    bool ok = import_check_record(import, coverage_record_read(&record, file->record), error);
    VECTOR_FOREACH (const struct covered_function, covered, &record.functions) {
        struct function_coverage function = {g_strdup(covered->symbol), demangle(covered->symbol),
                                             file->stale ? 0 : covered->line, covered->hits};
        g_array_append_val(functions, function);
    }
    coverage_record_release(&record);
    if (order != FUNCTIONS_BY_LINE)
        g_array_sort(functions, order == FUNCTIONS_BY_NAME ? compare_names : compare_hits);
    return ok ? g_steal_pointer(&functions) : NULL;
}
