/* hist: terms, which git answers. */
#include "query/search/history_search.h"
#include "query/search/term.h"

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
        &is_cut_short, error);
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
