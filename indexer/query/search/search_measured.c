/* The part of a search that imports decide: which files pass `covered`, and which are hottest. */
#include "query/measured/imports.h"
#include "query/measured/measures.h"
#include "query/search/search_parts.h"
#include "query/sweep.h"

struct weighing {
    struct search *search;
    struct heat_rank *ranks; /* for each file: that of its hottest hit */
};

static bool examine(struct source *source, const struct indexed_file *file, GArray *hits,
                    GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    struct search *search = ((struct weighing *)data)->search;
    if (!search_confirm(search, source, file))
        return true;
    search_hits(search, source, file, 0, hits);
    struct heat_rank rank = source_hottest_rank(source, (const struct hit *)hits->data, hits->len);
    if (hits->len || !search->covered)
        g_string_append_len(found, (const char *)&rank, sizeof rank);
    return true;
}

/* A verdict changes only once its file has been examined, so no other thread still reads it. */
static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct weighing *weighing = data;
    uint32_t number = catalogue_find(weighing->search->inquiry.catalogue, file->path);
    weighing->search->verdicts[number] = found.length ? VERDICT_YES : VERDICT_NO;
    if (found.length)
        memcpy(&weighing->ranks[number], found.data, found.length);
    return true;
}

static bool mark_measured(struct search *search, enum import_kind kind, bool *is_measured,
                          GError **error)
{
    struct query *query = search->inquiry.query;
    const struct import *import;
    if (!query_import(query, kind, &import, error))
        return false;
    g_autoptr(GArray) files =
        import ? query_import_files(query, import, "", false, error) : import_file_list_new();
    for (guint i = 0; files && i < files->len; i++) {
        const struct import_file *file = &g_array_index(files, struct import_file, i);
        uint32_t number = catalogue_find(search->inquiry.catalogue, file->path);
        if (number != NONE && !file->stale)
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
    const struct catalogue *catalogue = search->inquiry.catalogue;
    g_autofree bool *is_measured = g_new0(bool, catalogue->count + 1);
    g_autofree struct heat_rank *ranks = g_new0(struct heat_rank, catalogue->count + 1);
    if (!query_check_measured(search->inquiry.query, search->covered, search->sorts_hot, error) ||
        !mark_measured(search, IMPORT_COVERAGE, is_measured, error) ||
        (!search->covered && !mark_measured(search, IMPORT_PROFILE, is_measured, error)))
        return false;

    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct indexed_file));
    VECTOR_FOREACH (const uint32_t, number, &search->order) {
        if (is_measured[*number])
            g_array_append_vals(files, &catalogue->files[*number], 1);
        else if (search->covered)
            search->verdicts[*number] = VERDICT_NO;
    }
    struct weighing weighing = {search, ranks};
    struct sweep_job job = {.examine = examine, .take = take, .data = &weighing};
    if (!sweep_files(search->inquiry.query, files, &job, error))
        return false;

    size_t kept = 0;
    VECTOR_FOREACH (const uint32_t, number, &search->order)
        if (search->verdicts[*number] != VERDICT_NO)
            search->order.items[kept++] = *number;
    search->order.count = kept;
    if (search->sorts_hot)
        g_qsort_with_data(search->order.items, (int)kept, sizeof(uint32_t), compare_ranks, ranks);
    return true;
}
