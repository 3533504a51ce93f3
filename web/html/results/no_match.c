#include "web/html/results/no_match.h"

#include "query/search/refinement.h"
#include "web/html/form.h"
#include "web/html/layout.h"
#include "web/html/results/complete_link.h"
#include "web/http/html.h"

enum { TIME_LIMIT_MS = 500, DROPPED_CONDITIONS_MAX = 8 };

struct advice {
    GString *out;
    const struct request *request;
    struct search_request asked;
    GStringChunk *strings;
    guint offers;
    GError *error;
};

bool no_match_write_corrections(GString *out, const struct request *request,
                                const struct search_request *asked, struct search *search,
                                GError **error)
{
    struct search_place place;
    g_autoptr(GPtrArray) texts = search_corrections(search, &place, error);
    if (!texts || texts->len == 0)
        return texts != NULL;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    html_markup(out, "<p class=\"suggestions\">Did you mean");
    for (guint i = 0; i < texts->len; i++) {
        struct search_request corrected = *asked;
        search_request_replace(&corrected, place, texts->pdata[i], strings);
        html_markup(out, " ");
        form_open_link(out, request, &corrected, "", "");
        html_text(out, slice_of(texts->pdata[i]));
        html_markup(out, "</a>");
    }
    html_markup(out, "</p>\n");
    return true;
}

/* Nothing, if the query is a bad one, as `kind:macro` is once its name is dropped. */
static struct search_total count(struct advice *advice, struct search_request other)
{
    struct search_total total = {0};
    if (advice->error || form_is_empty(&other))
        return total;
    other.time_limit_ms = TIME_LIMIT_MS;
    other.sort = ORDER_PATH;
    struct search_place fault;
    struct search *search = search_new(advice->request->snapshot, &other, &fault, &advice->error);
    if (search)
        file_vector_free(search_page(search, 0, 0, &total, &advice->error));
    else if (fault.field != SEARCH_FIELD_COUNT)
        g_clear_error(&advice->error);
    search_free(search);
    return total;
}

/* Offers `other` if it finds something, and says whether it does. `reason` is markup. */
static bool offer(struct advice *advice, struct search_request other, const char *reason)
{
    struct search_total total = count(advice, other);
    if (total.files == 0)
        return false;
    g_string_append_printf(advice->out, "<p class=\"wider\">%s ", reason);
    form_open_link(advice->out, advice->request, &other, "", "");
    html_markup(advice->out, total.is_exact ? "" : "at least ");
    layout_quantity(advice->out, total.files, "file", "files");
    html_markup(advice->out, "</a>.</p>\n");
    advice->offers++;
    return true;
}

static void offer_without(struct advice *advice, const search_condition_vector *conditions,
                          bool drops_filters)
{
    guint tried = 0;
    VECTOR_FOREACH (const struct search_condition, condition, conditions) {
        if (condition->is_filter != drops_filters || tried++ >= DROPPED_CONDITIONS_MAX)
            continue;
        struct search_request wider = advice->asked;
        search_request_replace(&wider, condition->place, "", advice->strings);
        g_autofree char *text = form_describe_place(&advice->asked, condition->place);
        g_autoptr(GString) reason = g_string_new("Without <code>");
        html_text(reason, slice_of(text));
        offer(advice, wider, g_string_append(reason, "</code>, the search finds")->str);
    }
}

/* Each filter alone; if none is to blame, all together. Gives the search without any. */
static struct search_request offer_without_filters(struct advice *advice,
                                                   const search_condition_vector *conditions)
{
    struct search_request asked = advice->asked, wider = asked, bare = asked;
    offer_without(advice, conditions, true);
    wider.projects = bare.projects = NULL;
    if (asked.projects)
        offer(advice, wider, "In the other projects, the search finds");
    wider = asked;
    wider.covered = bare.covered = NULL;
    if (asked.covered)
        offer(advice, wider, "Without the filter on coverage, the search finds");

    guint filters = (guint)(asked.projects != NULL) + (asked.covered != NULL);
    for (size_t i = conditions->count; i-- > 0;) {
        filters += conditions->items[i].is_filter;
        if (conditions->items[i].is_filter)
            search_request_replace(&bare, conditions->items[i].place, "", advice->strings);
    }
    if (!advice->offers && filters > 1)
        offer(advice, bare, "Without any of its filters, the search finds");
    return bare;
}

static struct search_request moved(struct search_request search, enum search_field from,
                                   enum search_field to)
{
    search.fields[to] = g_steal_pointer(&search.fields[from]);
    return search;
}

/* The same text in another case, or in another field. */
static void offer_other_readings(struct advice *advice, struct search_request search)
{
    const char *const *fields = search.fields;
    enum search_field field = fields[SEARCH_DEFS] ? SEARCH_DEFS : SEARCH_REFS;
    bool has_one_name = !fields[SEARCH_DEFS] != !fields[SEARCH_REFS] && !fields[SEARCH_FULL];
    bool is_word = has_one_name && !strpbrk(fields[field], ":.( ");
    /* One look tells a typo, which no other reading finds. */
    if (is_word && search.letter_case != CASE_EXACT &&
        count(advice, moved(search, field, SEARCH_FULL)).files == 0)
        return;
    struct search_request any_case = search;
    any_case.letter_case = CASE_IGNORED;
    if (has_one_name && field == SEARCH_DEFS && !strpbrk(fields[field], ":."))
        offer(advice, moved(search, field, SEARCH_REFS),
              "No definition of the name was found, but it occurs in the code of");
    if (search.letter_case == CASE_EXACT || (is_word && search.letter_case == CASE_DEFAULT))
        offer(advice, any_case, "With case ignored, the search finds");
    if (is_word && !advice->offers)
        offer(advice, moved(search, field, SEARCH_FULL), "As a word of any text, it is in");
    if (fields[SEARCH_FULL] && !fields[SEARCH_REFS] && strstr(fields[SEARCH_FULL], "::"))
        offer(advice, moved(search, SEARCH_FULL, SEARCH_REFS), "As a symbol, it may occur in");
    if (fields[SEARCH_TEXT] && !fields[SEARCH_FULL] && !strpbrk(fields[SEARCH_TEXT], "\"\\")) {
        g_autofree char *phrase = g_strdup_printf("\"%s\"", fields[SEARCH_TEXT]);
        search.fields[SEARCH_TEXT] = phrase;
        offer(advice, moved(search, SEARCH_TEXT, SEARCH_FULL),
              "As a phrase, which may run over line ends, it is in");
    }
}

bool no_match_write(GString *out, const struct request *request, const struct search_request *asked,
                    struct search *search, GError **error)
{
    html_markup(out, "<section class=\"notice\">\n<h1>No file matches</h1>\n");
    size_t heading_end = out->len;
    if (!no_match_write_corrections(out, request, asked, search, error))
        return false;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autoptr(search_condition_vector) conditions = search_conditions(search);
    struct advice advice = {out, request, *asked, .strings = strings};
    struct search_request bare = offer_without_filters(&advice, conditions);
    guint terms = 0;
    VECTOR_FOREACH (const struct search_condition, condition, conditions)
        terms += !condition->is_filter;
    /* With `assume`, the page has said what that left out. */
    if (!advice.offers && !search_left_out(search))
        offer_other_readings(&advice, bare);
    if (!advice.offers && terms > 1)
        offer_without(&advice, conditions, false);
    if (out->len == heading_end && terms)
        html_markup(out, "<p class=\"hint\">Words and names match whole: for part of one, try "
                         "<code>*part*</code>, or Literal under More.</p>\n");
    complete_link_write_deferred(out, request, asked, search);
    html_markup(out, "</section>\n");
    if (advice.error)
        g_propagate_error(error, advice.error);
    return !advice.error;
}
