/* hist: terms, which git answers. */
#include "query/search/matched_commits.h"
#include "query/search/search_parts.h"
#include "snapshot/narrowing.h"

static bool prepare(struct term *term, struct search_place *fault, GError **error)
{
    return term->clause->form != FORM_REGEX ||
           fail_at(fault, term->clause->place, error,
                   "hist: takes words, wildcards and phrases, but no regular expression");
}

static bool judge(struct term *term, const uint8_t *within G_GNUC_UNUSED, GError **error)
{
    struct search_context *context = term->context;
    bool is_cut_short = false;
    g_autoptr(file_vector) files = query_history_search(
        context->snapshot, term->clause->text, context->deadline ? context->deadline : G_MAXINT64,
        &is_cut_short, NULL, error);
    if (!files)
        return false;
    if (is_cut_short) {
        term_leave_open(term);
        context->is_cut_short = true;
    }
    for (size_t i = 0; i < files->count; i++) {
        uint32_t number = catalogue_find(context->catalogue, files->items[i].path);
        if (number != NONE)
            term->verdicts[number] = VERDICT_YES;
    }
    return true;
}

const struct term_type history_term = {.prepare = prepare, .judge = judge};

static bool changed_a_candidate(const struct search *search, const struct message_match *match)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, match->paths);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        uint32_t number = catalogue_find(search->context.catalogue, path);
        if (number != NONE && search->verdicts[number] != VERDICT_NO)
            return true;
    }
    return false;
}

/* Whether the search asks for nothing but messages, so that a commit needs no file to be found. */
static bool is_of_messages_alone(const struct search *search)
{
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        if (term->type != &history_term || !term->is_wanted)
            return false;
    }
    return !search->covered && snapshot_whole(search->context.snapshot) == search->context.snapshot;
}

static int compare_matches(const void *left, const void *right)
{
    const struct message_match *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->phrases != b->phrases)
        return a->phrases < b->phrases ? 1 : -1;
    return (a->commit->commit_time < b->commit->commit_time) -
           (a->commit->commit_time > b->commit->commit_time);
}

/* Git is asked again, and answers from the cache. */
struct message_matches *search_matched_commits(struct search *search, int64_t deadline,
                                               GError **error)
{
    g_autoptr(MessageMatches) matches = message_matches_new();
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        if (term->type != &history_term || !term->is_wanted)
            continue;
        g_autoptr(file_vector) files = query_history_search(
            search->context.snapshot, term->clause->text, deadline, &(bool){false}, matches, error);
        if (!files)
            return NULL;
    }
    GPtrArray *commits = matches->commits;
    guint kept = 0;
    bool needs_no_file = is_of_messages_alone(search);
    for (guint i = 0; i < commits->len; i++) {
        struct message_match *match = commits->pdata[i];
        if ((needs_no_file && match->phrases == search->terms->len) ||
            changed_a_candidate(search, match))
            commits->pdata[kept++] = match;
    }
    g_ptr_array_set_size(commits, (int)kept);
    g_ptr_array_sort(commits, compare_matches);
    return g_steal_pointer(&matches);
}
