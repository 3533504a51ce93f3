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
    struct inquiry *inquiry = term->inquiry;
    bool is_cut_short = false;
    g_autoptr(GArray) files = query_history_search(
        inquiry->query, term->clause->text, inquiry->deadline ? inquiry->deadline : G_MAXINT64,
        &is_cut_short, error);
    if (!files)
        return false;
    if (is_cut_short) {
        term_leave_open(term);
        inquiry->is_cut_short = true;
    }
    for (guint i = 0; i < files->len; i++) {
        uint32_t number =
            catalogue_find(inquiry->catalogue, g_array_index(files, struct indexed_file, i).path);
        if (number != NONE)
            term->verdicts[number] = VERDICT_YES;
    }
    return true;
}

const struct term_type history_term = {.prepare = prepare, .judge = judge};
