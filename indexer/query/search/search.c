/* From a query to the files that may match it, in order, without reading any. */
#include "measure/measures.h"
#include "query/search/search_parts.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

enum { RANK_COUNT = 2 * (RELEVANCE_DEFINES + 1) };

static const struct {
    const char *name, *parameter;
} sorts[ORDER_COUNT] = {
    [ORDER_RELEVANCE] = {"relevance", "relevancy"},
    [ORDER_PATH] = {"path", "fullpath"},
    [ORDER_DATE] = {"date", "lastmodtime"},
    [ORDER_HOT] = {"hot", "hot"},
};

const char *search_sort_name(enum search_sort sort)
{
    return sorts[sort].name;
}

const char *search_sort_parameter(enum search_sort sort)
{
    return sorts[sort].parameter;
}

enum search_sort search_sort_named(const char *name)
{
    enum search_sort sort = 0;
    while (sort < ORDER_COUNT && strcmp(name, sorts[sort].name) != 0 &&
           strcmp(name, sorts[sort].parameter) != 0)
        sort++;
    return sort;
}

static bool add_terms(struct search *search, struct clause *clause, bool is_wanted,
                      struct search_place *fault, GError **error)
{
    if (clause->type == CLAUSE_TERM) {
        clause->term = term_new(&search->context, clause, is_wanted, fault, error);
        if (clause->term)
            g_ptr_array_add(search->terms, clause->term);
        return clause->term != NULL;
    }
    for (guint i = 0; i < clause->parts->len; i++)
        if (!add_terms(search, clause->parts->pdata[i], is_wanted != (clause->type == CLAUSE_NOT),
                       fault, error))
            return false;
    return true;
}

/* Whether judging it costs something for each file that is still in the running. */
static bool looks_at_paths(const struct clause *clause)
{
    for (guint i = 0; i < clause->parts->len; i++)
        if (looks_at_paths(clause->parts->pdata[i]))
            return true;
    return clause->term && !clause->term->type->find;
}

static bool judge(const struct clause *clause, uint32_t count, uint8_t *verdicts, GError **error);

static bool judge_all(const struct clause *clause, uint32_t count, uint8_t *verdicts,
                      GError **error)
{
    for (int is_late_turn = 0; is_late_turn < 2; is_late_turn++) {
        for (guint i = 0; i < clause->parts->len; i++) {
            const struct clause *part = clause->parts->pdata[i];
            if (looks_at_paths(part) == is_late_turn && !judge(part, count, verdicts, error))
                return false;
        }
    }
    return true;
}

/* NOT is treated as "none of", with one part. */
static bool judge_any(const struct clause *clause, uint32_t count, uint8_t *verdicts,
                      GError **error)
{
    g_autofree uint8_t *best = g_malloc0(count);
    g_autofree uint8_t *part = g_malloc(count);
    for (guint i = 0; i < clause->parts->len; i++) {
        for (uint32_t number = 0; number < count; number++)
            part[number] = verdicts[number] == VERDICT_NO ? VERDICT_NO : VERDICT_YES;
        if (!judge(clause->parts->pdata[i], count, part, error))
            return false;
        for (uint32_t number = 0; number < count; number++)
            best[number] = MAX(best[number], part[number]);
    }
    bool is_negated = clause->type == CLAUSE_NOT;
    for (uint32_t number = 0; number < count; number++)
        verdicts[number] =
            MIN(verdicts[number], is_negated ? VERDICT_YES - best[number] : best[number]);
    return true;
}

/* Lowers each file's verdict to the clause's. */
static bool judge(const struct clause *clause, uint32_t count, uint8_t *verdicts, GError **error)
{
    if (clause->type != CLAUSE_TERM)
        return (clause->type == CLAUSE_ALL ? judge_all : judge_any)(clause, count, verdicts, error);
    if (!clause->term->type->judge(clause->term, verdicts, error))
        return false;
    const uint8_t *own = clause->term->verdicts;
    for (uint32_t number = 0; number < count; number++)
        verdicts[number] = MIN(verdicts[number], own[number]);
    return true;
}

static uint8_t *first_verdicts(const struct search_context *context,
                               const struct search_request *request)
{
    const struct catalogue *catalogue = context->catalogue;
    uint8_t *verdicts = g_malloc0(catalogue->count + 1);
    uint32_t only = request->file ? catalogue_find(catalogue, request->file) : NONE;
    if (only != NONE)
        verdicts[only] = VERDICT_YES;
    if (!request->file)
        memset(verdicts, VERDICT_YES, catalogue->count);
    if (!request->paths && context->snapshot == snapshot_whole(context->snapshot))
        return verdicts;
    for (uint32_t number = 0; number < catalogue->count; number++) {
        const char *path = catalogue->files[number].path;
        if (!snapshot_admits(context->snapshot, &catalogue->files[number]) ||
            !path_filters_pass(request->paths, path))
            verdicts[number] = VERDICT_NO;
    }
    return verdicts;
}

/* Definitions come first wherever they are; then the rest, with tests and generated files last. */
static unsigned rank_of(const struct search_context *context, uint32_t number)
{
    bool is_peripheral = context->catalogue->is_peripheral[number];
    unsigned relevance = context->relevances[number];
    static const uint8_t ranks[][2] = {[RELEVANCE_DEFINES] = {0, 2},
                                       [RELEVANCE_DEFINES_MEMBER] = {1, 3},
                                       [RELEVANCE_DECLARES] = {4, 7},
                                       [RELEVANCE_IN_CODE] = {5, 8},
                                       [RELEVANCE_NONE] = {6, 9}};
    return ranks[relevance][is_peripheral];
}

static void sort_by_rank(struct search *search)
{
    size_t starts[RANK_COUNT + 1] = {0};
    u32_vector *order = &search->order;
    g_autofree uint32_t *by_path = g_memdup2(order->items, order->count * sizeof *by_path);
    for (size_t i = 0; i < order->count; i++)
        starts[rank_of(&search->context, by_path[i]) + 1]++;
    for (unsigned rank = 1; rank < RANK_COUNT; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t i = 0; i < order->count; i++)
        order->items[starts[rank_of(&search->context, by_path[i])]++] = by_path[i];
}

static int compare_newest_first(const void *left, const void *right, void *data)
{
    const struct catalogue *catalogue = data;
    int64_t a = catalogue->files[*(const uint32_t *)left].mtime;
    int64_t b = catalogue->files[*(const uint32_t *)right].mtime;
    return (a < b) - (a > b);
}

static void put_in_order(struct search *search, enum search_sort sort)
{
    struct catalogue *catalogue = search->context.catalogue;
    u32_vector *order = &search->order;
    vector_reserve(order, (size_t)catalogue->count + 1);
    for (uint32_t number = 0; number < catalogue->count; number++) {
        order->items[order->count] = number;
        order->count += search->verdicts[number] != VERDICT_NO;
    }
    /* Both sorts are stable. */
    if (sort == ORDER_RELEVANCE)
        sort_by_rank(search);
    else if (sort == ORDER_DATE)
        g_qsort_with_data(order->items, (int)order->count, sizeof *order->items,
                          compare_newest_first, catalogue);
}

/* Only reading a file tells whether any of its matches is compiled. */
static bool assume(struct search *search, const char *const *assumed, GError **error)
{
    search->target = target_new(search->context.snapshot, assumed, error);
    VECTOR_FOREACH (const uint32_t, number, &search->order)
        search->verdicts[*number] = VERDICT_MAYBE;
    g_autoptr(file_vector) files = search_candidates(search);
    return search->target && target_survey(search->target, files, error);
}

static bool start(struct search *search, const struct search_request *request,
                  struct search_place *fault, GError **error)
{
    struct search_context *context = &search->context;
    if (request->projects)
        context->snapshot = snapshot_narrow(context->snapshot, request->projects, NULL, error);
    if (!context->snapshot)
        return false;
    if (!(search->root = clause_parse(request, fault, error)) ||
        !clause_narrow(search->root, request->letter_case, fault, error) ||
        !(context->catalogue = catalogue_get(context->snapshot, error)))
        return false;
    if (request->time_limit_ms)
        search_allow_time(search, request->time_limit_ms);
    context->is_brief = request->is_brief;
    context->relevances = g_malloc0(context->catalogue->count);
    search->verdicts = first_verdicts(context, request);
    if (!add_terms(search, search->root, true, fault, error) ||
        !judge(search->root, context->catalogue->count, search->verdicts, error))
        return false;
    put_in_order(search, request->sort);
    search_note_words(search);
    if (request->sort == ORDER_RELEVANCE &&
        !(search_rank_definitions(search, error) && search_rank_lines(search, error)))
        return false;
    search->sorts_hot = request->sort == ORDER_HOT;
    return covered_parse(request->covered, &search->covered, error) &&
           ((!search->covered && !search->sorts_hot) || search_weigh(search, error)) &&
           (!request->assumed || assume(search, request->assumed, error));
}

struct search *search_new(struct snapshot *snapshot, const struct search_request *request,
                          struct search_place *fault, GError **error)
{
    struct search *search = g_new(struct search, 1);
    *search = (struct search){.context.snapshot = snapshot, .terms = g_ptr_array_new()};
    *fault = (struct search_place){.field = SEARCH_FIELD_COUNT};
    if (!start(search, request, fault, error))
        g_clear_pointer(&search, search_free);
    return search;
}

void search_free(struct search *search)
{
    if (!search)
        return;
    for (guint i = 0; i < search->terms->len; i++)
        term_free(search->terms->pdata[i]);
    g_ptr_array_unref(search->terms);
    vector_release(&search->words);
    g_clear_pointer(&search->symbols, shared_symbol_vector_free);
    clause_free(search->root);
    target_free(search->target);
    catalogue_unref(search->context.catalogue);
    g_free(search->context.relevances);
    g_free(search->verdicts);
    vector_release(&search->order);
    g_free(search);
}

bool search_has_lines(const struct search *search)
{
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        if (term->is_wanted && term->type->find)
            return true;
    }
    return false;
}

bool search_is_cut_short(const struct search *search)
{
    return search->context.is_cut_short;
}

unsigned search_deferred_steps(const struct search *search)
{
    return search->context.deferred_steps;
}

bool search_inference_is_cut(const struct search *search)
{
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        bool has_corrections = term->corrections && term->corrections->len;
        if (term->lookup && !has_corrections && selector_cut_at(lookup_selector(term->lookup)))
            return true;
    }
    return false;
}

size_t search_left_out(struct search *search)
{
    return search->target ? target_left_out(search->target) : 0;
}

bool search_is_unsettled(const struct search *search)
{
    return search->target && target_is_cut(search->target);
}
