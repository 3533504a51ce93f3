/* The part of a search that imports decide: which files pass `covered`, and which are hottest. */
#include "measure/imports.h"
#include "measure/measures.h"
#include "query/search/search_parts.h"
#include "snapshot/sweep.h"

struct weighing {
    struct search *search;
    struct heat_rank *ranks; /* for each file: that of its hottest hit */
};

static bool examine(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    struct search *search = ((struct weighing *)data)->search;
    if (!search_confirm(search, source, file))
        return true;
    search_hits(search, source, file, 0, hits);
    struct heat_rank rank = source_hottest_rank(source, hits->items, hits->count);
    if (hits->count || !search->covered)
        g_string_append_len(found, (const char *)&rank, sizeof rank);
    return true;
}

/* A verdict changes only once its file has been examined, so no other thread still reads it. */
static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct weighing *weighing = data;
    uint32_t number = catalogue_find(weighing->search->context.catalogue, file->path);
    weighing->search->verdicts[number] = found.length ? VERDICT_YES : VERDICT_NO;
    if (found.length)
        memcpy(&weighing->ranks[number], found.data, found.length);
    return true;
}

static bool mark_measured(struct search *search, enum import_kind kind, bool *is_measured,
                          GError **error)
{
    struct snapshot *snapshot = search->context.snapshot;
    const struct import *import;
    if (!measure_import(snapshot, kind, &import, error))
        return false;
    g_autoptr(import_file_vector) files =
        import ? measure_import_files(snapshot, import, "", false, error)
               : import_file_vector_new();
    for (size_t i = 0; files && i < files->count; i++) {
        const struct import_file *file = &files->items[i];
        uint32_t number = catalogue_find(search->context.catalogue, file->path);
        if (number != NONE && import_file_is_placed(file))
            is_measured[number] = true;
    }
    return files != NULL;
}

static int compare_ranks(const void *a, const void *b, void *data)
{
    const struct heat_rank *ranks = data;
    return heat_rank_compare(&ranks[*(const uint32_t *)a], &ranks[*(const uint32_t *)b]);
}

bool search_weigh(struct search *search, GError **error)
{
    const struct catalogue *catalogue = search->context.catalogue;
    g_autofree bool *is_measured = g_new0(bool, catalogue->count + 1);
    g_autofree struct heat_rank *ranks = g_new0(struct heat_rank, catalogue->count + 1);
    if (!measure_check_available(search->context.snapshot, search->covered, search->sorts_hot,
                                 error) ||
        !mark_measured(search, IMPORT_COVERAGE, is_measured, error) ||
        (!search->covered && !mark_measured(search, IMPORT_PROFILE, is_measured, error)))
        return false;

    g_autoptr(file_vector) files = file_vector_new();
    VECTOR_FOREACH (const uint32_t, number, &search->order) {
        if (is_measured[*number])
            *vector_push(files) = catalogue->files[*number];
        else if (search->covered)
            search->verdicts[*number] = VERDICT_NO;
    }
    struct weighing weighing = {search, ranks};
    struct sweep_job job = {.examine = examine, .take = take, .data = &weighing};
    if (!sweep_files(search->context.snapshot, files, &job, error))
        return false;

    VECTOR_KEEP(uint32_t, number, &search->order, search->verdicts[*number] != VERDICT_NO);
    if (search->sorts_hot)
        vector_sort_with(&search->order, compare_ranks, ranks);
    return true;
}
