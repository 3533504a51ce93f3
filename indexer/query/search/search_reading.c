/* The part of a search that reads files: confirming candidates, and finding their lines. */
#include "measure/measures.h"
#include "query/search/search_parts.h"
#include "snapshot/sweep.h"

/* Once a page is full, candidates are read for the total's sake up to so many bytes in all. Not a
 * time, so that one question always gets one answer. */
enum { COUNTING_BYTES = 32 << 20, BRIEF_COUNTING_BYTES = 2 << 20 };

/* No page shows more of one line than has so many. */
enum { SHOWN_HITS_A_LINE = 4096 };

static enum verdict settle_term(const struct term *term, struct source *source)
{
    if (term->type->holds)
        return term->type->holds(term, source) ? VERDICT_YES : VERDICT_NO;
    if (!term->type->find)
        return VERDICT_MAYBE;
    g_autoptr(hit_vector) hits = hit_vector_new();
    bool is_complete = true;
    for (struct hit_range range = source_ranges(source);
         is_complete && !hits->count && hit_range_next(&range);)
        is_complete = term->type->find(term, source, 1, &range, hits);
    return hits->count ? VERDICT_YES : is_complete ? VERDICT_NO : VERDICT_MAYBE;
}

/* MAYBE only if a term gave up. */
static enum verdict settle(const struct clause *clause, struct source *source, uint32_t number)
{
    if (clause->type == CLAUSE_TERM) {
        enum verdict verdict = clause->term->verdicts[number];
        return verdict == VERDICT_MAYBE ? settle_term(clause->term, source) : verdict;
    }
    enum verdict decisive = clause->type == CLAUSE_ALL ? VERDICT_NO : VERDICT_YES;
    enum verdict verdict = VERDICT_YES - decisive;
    for (guint i = 0; i < clause->parts->len && verdict != decisive; i++) {
        enum verdict part = settle(clause->parts->pdata[i], source, number);
        verdict = decisive == VERDICT_NO ? MIN(verdict, part) : MAX(verdict, part);
    }
    return clause->type == CLAUSE_NOT ? VERDICT_YES - verdict : verdict;
}

static void find_hits(struct search *search, struct source *source, uint32_t number,
                      guint line_limit, struct hit_range *range, hit_vector *hits);

/* A file that matches as a whole counts as one match, at its start. */
static bool has_compiled_match(struct search *search, struct source *source, uint32_t number)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    bool has_any = false;
    for (struct hit_range range = source_ranges(source); hit_range_next(&range);) {
        find_hits(search, source, number, 0, &range, hits);
        has_any |= hits->count > 0;
        if (!has_any && range.end == NONE)
            *vector_push(hits) = (struct hit){0};
        target_filter(search->target, source, hits);
        if (hits->count)
            return true;
    }
    return false;
}

bool search_confirm(struct search *search, struct source *source, const struct indexed_file *file)
{
    uint32_t number = catalogue_find(search->context.catalogue, file->path);
    enum verdict verdict = search->verdicts[number];
    if (verdict == VERDICT_MAYBE && !search_context_is_late(&search->context))
        verdict = settle(search->root, source, number);
    if (verdict == VERDICT_MAYBE)
        search->context.is_cut_short = true;
    return verdict == VERDICT_YES &&
           (!search->target || has_compiled_match(search, source, number));
}

file_vector *search_candidates(const struct search *search)
{
    file_vector *files = file_vector_new();
    VECTOR_FOREACH (const uint32_t, number, &search->order)
        *vector_push(files) = search->context.catalogue->files[*number];
    return files;
}

/* Goes through the order, reading the files that are MAYBE. */
struct confirmation {
    struct search *search;
    size_t next;    /* in the order: all before it are settled */
    uint64_t found; /* among those */
    uint64_t wanted;
    int64_t bytes_read, bytes_max;
    byte_vector *outcomes; /* a bool for each file read */
};

static void pass_sure_files(struct confirmation *confirmation)
{
    const struct search *search = confirmation->search;
    while (confirmation->next < search->order.count &&
           search->verdicts[search->order.items[confirmation->next]] == VERDICT_YES) {
        confirmation->next++;
        confirmation->found++;
    }
}

static bool examine(struct source *source, const struct indexed_file *file,
                    hit_vector *hits G_GNUC_UNUSED, GString *found, void *data,
                    GError **error G_GNUC_UNUSED)
{
    const struct confirmation *confirmation = data;
    if (search_confirm(confirmation->search, source, file))
        g_string_append_c(found, 'y');
    return true;
}

static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct confirmation *confirmation = data;
    bool matches = found.length > 0;
    *vector_push(confirmation->outcomes) = matches;
    confirmation->next++;
    confirmation->found += matches;
    confirmation->bytes_read += file->size;
    pass_sure_files(confirmation);
    bool is_enough = confirmation->found > confirmation->wanted &&
                     confirmation->bytes_read > confirmation->bytes_max;
    return !is_enough && !search_context_is_late(&confirmation->search->context);
}

bool search_is_quick_to_count(const struct search *search)
{
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        bool is_by_name = term_is_spelt_out(term) && !(term->grep && term->scope) &&
                          (!term->lookup || selector_is_by_spelling(lookup_selector(term->lookup)));
        if (!is_by_name && (term->type->find || term->type->holds))
            return false;
    }
    return !search->target;
}

file_vector *search_page(struct search *search, guint start, guint count,
                         struct search_total *total, GError **error)
{
    const struct indexed_file *files = search->context.catalogue->files;
    g_autoptr(file_vector) doubtful = file_vector_new();
    VECTOR_FOREACH (const uint32_t, number, &search->order)
        if (search->verdicts[*number] == VERDICT_MAYBE)
            *vector_push(doubtful) = files[*number];

    g_autoptr(byte_vector) outcomes = byte_vector_new();
    bool is_brief = search->context.is_brief && search_is_quick_to_count(search);
    struct confirmation confirmation = {.search = search,
                                        .wanted = (uint64_t)start + count,
                                        .bytes_max =
                                            is_brief ? BRIEF_COUNTING_BYTES : COUNTING_BYTES,
                                        .outcomes = outcomes};
    struct sweep_job job = {.examine = examine, .take = take, .data = &confirmation};
    pass_sure_files(&confirmation);
    if (doubtful->count && !sweep_files(search->context.snapshot, doubtful, &job, error))
        return NULL;

    for (size_t i = 0, read = 0; read < outcomes->count; i++) {
        uint8_t *verdict = &search->verdicts[search->order.items[i]];
        if (*verdict == VERDICT_MAYBE)
            *verdict = outcomes->items[read++] ? VERDICT_YES : VERDICT_NO;
    }
    VECTOR_KEEP(uint32_t, number, &search->order, search->verdicts[*number] != VERDICT_NO);

    file_vector *page = file_vector_new();
    *total = (struct search_total){.is_exact = outcomes->count == doubtful->count &&
                                               !search_is_cut_short(search) &&
                                               !(search_deferred_steps(search) & DEFERRED_MACROS)};
    VECTOR_FOREACH (const uint32_t, number, &search->order)
        if (search->verdicts[*number] == VERDICT_YES && total->files++ >= start &&
            page->count < count)
            *vector_push(page) = files[*number];
    return page;
}

/* At one place, an occurrence says more than a match of the text does. */
static int compare_hits(const void *left, const void *right)
{
    const struct hit *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->role != b->role ? (int)b->role - (int)a->role
                              : (a->length < b->length) - (a->length > b->length);
}

static void sort_and_drop_repeats(hit_vector *hits)
{
    vector_sort(hits, compare_hits);
    struct hit *all = hits->items;
    guint kept = 0;
    for (size_t i = 0; i < hits->count; i++)
        if (kept == 0 || all[kept - 1].offset != all[i].offset)
            all[kept++] = all[i];
    hits->count = kept;
}

static bool is_notable(const struct hit *hit)
{
    return hit->role == ROLE_DEF && hit->binding == NONE;
}

/* Lines, each once, in no order. */
struct chosen_lines {
    line_vector *lines;
    GHashTable *numbers;
    guint limit;
};

/* Adds those of the hits, or of the notable ones. */
static void choose_lines(struct source *source, const hit_vector *hits, bool only_notable,
                         struct chosen_lines *chosen)
{
    for (size_t i = 0; i < hits->count && chosen->lines->count < chosen->limit; i++) {
        const struct hit *hit = &hits->items[i];
        if (only_notable && !is_notable(hit))
            continue;
        struct line line = source_line_at(source, hit->offset);
        if (g_hash_table_add(chosen->numbers, GUINT_TO_POINTER(line.number)))
            *vector_push(chosen->lines) = line;
    }
}

static int compare_lines(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static bool keep_lines(const struct search *search, struct source *source, hit_vector *hits,
                       guint limit)
{
    g_autoptr(line_vector) lines = line_vector_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    struct chosen_lines chosen = {lines, numbers, limit};
    g_autoptr(hit_vector) hottest = search->sorts_hot ? source_hits_by_heat(source, hits) : NULL;
    if (hottest)
        choose_lines(source, hottest, false, &chosen);
    g_autoptr(hit_vector) together = hit_vector_new();
    search_find_together(search, source, hits, together);
    choose_lines(source, together, false, &chosen);
    choose_lines(source, hits, true, &chosen);
    choose_lines(source, hits, false, &chosen);
    vector_sort(lines, compare_lines);

    struct hit *all = hits->items;
    guint total = hits->count, on_lines = 0, kept = 0, next = 0;
    VECTOR_FOREACH (const struct line, line, lines) {
        guint first = on_lines;
        for (; next < total && all[next].offset <= line->offset + line->text.length; next++)
            if (all[next].offset >= line->offset && on_lines++ - first < SHOWN_HITS_A_LINE)
                all[kept++] = all[next];
    }
    hits->count = kept;
    return on_lines < total;
}

static void find_hits(struct search *search, struct source *source, uint32_t number,
                      guint line_limit, struct hit_range *range, hit_vector *hits)
{
    hits->count = 0;
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        if (term->is_wanted && term->type->find && term->verdicts[number] != VERDICT_NO &&
            !term->type->find(term, source, line_limit, range, hits))
            search->context.is_cut_short = true;
    }
    hit_range_filter(range, hits);
    sort_and_drop_repeats(hits);
    source_keep_covered(source, hits, search->covered);
}

bool search_hits(struct search *search, struct source *source, const struct indexed_file *file,
                 guint line_limit, hit_vector *hits)
{
    uint32_t number = catalogue_find(search->context.catalogue, file->path);
    bool needs_all = !line_limit || search->covered || search->sorts_hot || search->target ||
                     search->words.count;
    g_autoptr(hit_vector) some = hit_vector_new();
    bool has_more = false;
    hits->count = 0;
    for (struct hit_range range = source_ranges(source); hit_range_next(&range);) {
        find_hits(search, source, number, needs_all ? 0 : line_limit + 1, &range, some);
        if (search->target)
            target_filter(search->target, source, some);
        vector_append(hits, some->items, some->count);
        if (line_limit && hits->count > line_limit)
            has_more |= keep_lines(search, source, hits, line_limit);
    }
    return has_more;
}

void search_hits_in(struct search *search, struct source *source, const struct indexed_file *file,
                    struct hit_range *range, hit_vector *hits)
{
    find_hits(search, source, catalogue_find(search->context.catalogue, file->path), 0, range,
              hits);
    if (search->target)
        target_filter(search->target, source, hits);
}

void search_allow_time(struct search *search, int time_limit_ms)
{
    search->context.deadline = g_get_monotonic_time() + (int64_t)time_limit_ms * 1000;
}
