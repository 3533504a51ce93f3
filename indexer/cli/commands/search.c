#include "query/search/search.h"
#include "cli/request/filters.h"
#include "cli/request/notes.h"
#include "cmdline/command.h"
#include "snapshot/overlay.h"
#include "util/visible.h"

#include <stdatomic.h>

struct search_chooser {
    struct search *search;
    struct time_limit *time_limit;
    atomic_size_t unsure;
};

static enum file_verdict choose(struct source *source, const struct indexed_file *file,
                                struct hit_range *range, hit_vector *hits, void *data,
                                GError **error G_GNUC_UNUSED)
{
    struct search_chooser *chooser = data;
    struct search *search = chooser->search;
    search_allow_time(search, time_limit_left_ms(chooser->time_limit));
    if (range->start == 0 && !search_confirm(search, source, file))
        return FILE_LEFT_OUT;
    search_hits_in(search, source, file, range, hits);
    VECTOR_FOREACH (const struct hit, hit, hits)
        if (hit->is_unsure)
            chooser->unsure++;
    return FILE_SHOWN;
}

static bool read_sort(const struct arguments *arguments, enum search_sort *sort, GError **error)
{
    const char *name = arguments_value(arguments, OPTION_SORT);
    *sort = name ? search_sort_named(name) : ORDER_PATH;
    return *sort != ORDER_COUNT ||
           fail(error, ERROR_INVALID, "unknown order '%s'; choose from path, relevance, date, hot",
                name);
}

/* Shows the query with a caret under the fault. */
static void report_fault(const char *query, size_t offset, const GError *error)
{
    enum { SHOWN_BYTES = 60 };
    message_error(error);
    size_t start = offset - MIN(offset, SHOWN_BYTES);
    while (start < offset && (query[start] & 0xc0) == 0x80)
        start++;
    g_autoptr(GString) before = g_string_new(NULL);
    visible_append(before, (struct slice){query + start, offset - start});
    g_autofree char *shown = g_strdup_printf("%s%.*s", before->str, SHOWN_BYTES, query + offset);
    message_print("  %s", g_strdelimit(shown, "\t", ' '));
    message_print("  %*s^", (int)g_utf8_strlen(before->str, -1), "");
}

/* Postings alone may settle that a file matches, so a candidate that has changed is judged again.
 */
static struct search *start_search(struct session *session, const struct search_request *request,
                                   struct search_place *fault, GError **error)
{
    struct search *search = search_new(session->snapshot, request, fault, error);
    if (!search)
        return NULL;
    g_autoptr(file_vector) files = search_candidates(search);
    struct snapshot *checked = snapshot_check_files(session->snapshot, files);
    if (checked == session->snapshot)
        return search;
    search_free(search);
    session->snapshot = checked;
    return search_new(checked, request, fault, error);
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct time_limit *time_limit = session->time_limit;
    struct search_request request = {
        .fields[SEARCH_FULL] = arguments->operand,
        .letter_case = arguments_have(arguments, OPTION_IGNORE_CASE) ? CASE_IGNORED : CASE_DEFAULT,
        .time_limit_ms = time_limit_left_ms(time_limit)};
    struct search_chooser chooser = {.time_limit = time_limit};
    struct line_listing listing = {
        .as_json = arguments_have(arguments, OPTION_JSON), .choose = choose, .data = &chooser};
    g_auto(GStrv) paths = NULL;
    if (!read_sort(arguments, &request.sort, error) ||
        !filters_paths(arguments, session->snapshot, &paths, error))
        return EXIT_TROUBLE;
    request.paths = (const char *const *)paths;
    g_auto(GStrv) assumed = NULL;
    if (!filters_assumed(arguments, session->snapshot, &assumed, error))
        return EXIT_TROUBLE;
    request.assumed = (const char *const *)assumed;
    session->sort = request.sort == ORDER_HOT ? SORT_HOT : SORT_PATH;

    struct search_place fault;
    struct search *search = chooser.search = start_search(session, &request, &fault, error);
    if (!search && fault.field == SEARCH_FULL) {
        report_fault(arguments->operand, fault.start, *error);
        g_clear_error(error);
    }
    if (!search)
        return EXIT_TROUBLE;
    g_autoptr(file_vector) files = search_candidates(search);
    enum exit_status status = listing_print_lines(session, files, &listing, error);
    bool is_late = time_limit_left_ms(time_limit) < 0;
    if (status != EXIT_TROUBLE && (is_late || search_is_cut_short(search)) &&
        session_flush(session)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                    "the search was cut short, so matches may be missing; try a narrower one%s",
                    is_late ? ", or a longer --time-limit" : "");
        status = EXIT_TROUBLE;
    }
    if (status != EXIT_TROUBLE && session_flush(session)) {
        notes_mention_unsure(chooser.unsure, false);
        if (search_inference_is_cut(search))
            message_print("the search for definitions that macros make stopped at its limit");
        notes_mention_assumed(search_left_out(search), search_is_unsettled(search));
    }
    search_free(search);
    return status;
}

const struct command search_command = {
    .name = "search",
    .operand = "QUERY",
    .withheld = OFFERED, /* the API has a search of its own, and `grep` serves an assistant */
    .summary = "list what a query of the web page's language finds",
    .examples = "  sextant search 'defs:kmalloc* kind:function -path:tools/'\n"
                "  sextant search '\"out of memory\" in:string ext:c'\n"
                "  sextant search 'refs:jiffies access:write' --sort relevance\n",
    .options = LINE_LISTING_OPTIONS "sort covered assume time-limit",
    .answer = answer,
};
