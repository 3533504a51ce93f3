/* /api/v1/search: the result page's question, in OpenGrok's shape. */
#include "query/symbols/definition.h"
#include "web/api/api.h"
#include "web/html/form.h"
#include "web/html/marked_line.h"
#include "web/html/results/query_fault.h"

/* Of the lines in a reply: past it, a client must ask for the next page. */
enum { RESULT_BYTES = 16 << 20 };

struct api_results {
    const struct request *request;
    struct reply *reply;
    struct search *search;
    guint lines_per_file; /* 0 for all */
    bool lacks_lines;
};

static bool is_full(const struct api_results *results)
{
    return results->reply->body->len > RESULT_BYTES;
}

/* "function", or "member in Outer::Inner", for the first definition among the hits. */
static json_t *tag_json(struct source *source, const struct hit *hits, guint count)
{
    for (const struct hit *hit = hits; hit < hits + count; hit++) {
        if (hit->role != ROLE_DEF || !kind_name(hit->kind))
            continue;
        g_autofree char *container = definition_container(source, hit);
        g_autofree char *tag =
            g_strconcat(kind_name(hit->kind), container ? " in " : NULL, container, NULL);
        return text_json(slice_of(tag));
    }
    return json_null();
}

static void append_line(struct api_results *results, const char *markup, const char *number,
                        json_t *tag, bool is_unsure)
{
    api_append_element(results->reply,
                       json_pack("{ss ss so so*}", "line", markup, "lineNumber", number, "tag", tag,
                                 "unsure", is_unsure ? json_true() : NULL));
}

static void append_lines(struct api_results *results, const hit_vector *hits)
{
    struct source *source = results->request->source;
    g_autoptr(GString) markup = g_string_new(NULL);
    uint32_t written = 0;
    for (guint next = 0, count; next < hits->count; next += count) {
        const struct hit *first = &hits->items[next];
        struct line line = source_line_at(source, first->offset);
        count = marked_line_hit_count(line, first, hits->count - next);
        if (line.number <= written)
            continue;
        if (written && results->reply->body->len > 2 * (size_t)RESULT_BYTES) {
            results->lacks_lines = true;
            return;
        }
        char number[sizeof "4294967295"];
        g_snprintf(number, sizeof number, "%u", written = line.number);
        marked_line_write(g_string_truncate(markup, 0), line, first, count, API_LINE_BYTES,
                          INDENTATION_KEPT);
        append_line(results, markup->str, number, tag_json(source, first, count),
                    marked_line_is_unsure(first, count));
    }
}

static bool append_file(struct api_results *results, const struct indexed_file *file,
                        GError **error)
{
    const struct request *request = results->request;
    g_autoptr(hit_vector) hits = hit_vector_new();
    if (search_has_lines(results->search)) {
        if (!source_load(request->source, request->snapshot, file, error))
            return false;
        search_hits(results->search, request->source, file, results->lines_per_file, hits);
    }
    api_append(results->reply, api_path_json(file->path));
    g_string_append(results->reply->body, ":[");
    append_lines(results, hits);
    if (hits->count == 0)
        append_line(results, "...", "", json_null(), false);
    g_string_append(results->reply->body, "]");
    return !search_has_lines(results->search) || source_check(request->source, error);
}

static bool answer(struct api_results *results, int64_t started, GError **error)
{
    GString *out = results->reply->body;
    guint start = request_number(results->request, "start", 0, 0);
    guint count = request_number(results->request, "maxresults", 0, API_DEFAULT_COUNT);
    struct search_total total;
    g_autoptr(file_vector) files = search_page(results->search, start, count, &total, error);
    if (!files)
        return false;

    search_allow_time(results->search, FORM_TIME_LIMIT_MS);
    int64_t deadline = g_get_monotonic_time() + FORM_TIME_LIMIT_MS * G_TIME_SPAN_MILLISECOND / 2;
    guint given = 0;
    g_string_append(out, "{\"results\":{");
    while (given < files->count && !is_full(results) &&
           (given == 0 || g_get_monotonic_time() < deadline)) {
        g_string_append(out, given ? "," : "");
        if (!append_file(results, &files->items[given++], error))
            return false;
    }
    g_string_append(out, "}");

    json_t *figures = json_pack("{sI sI sI sI}", "time", api_milliseconds_since(started),
                                "resultCount", (json_int_t)total.files, "startDocument",
                                (json_int_t)start, "endDocument", (json_int_t)start + given - 1);
    api_admit_gaps(figures, !total.is_exact,
                   search_is_cut_short(results->search) || results->lacks_lines ||
                       given < files->count);
    size_t brace = out->len;
    api_append(results->reply, figures);
    out->str[brace] = ','; /* which makes one object of the two */
    return true;
}

bool api_search(const struct request *request, struct reply *reply, GError **error)
{
    int64_t started = g_get_monotonic_time();
    struct search_request asked = form_read(request);
    if (form_is_empty(&asked))
        return fail(error, ERROR_INVALID,
                    "give at least one of full, def, symbol, path, hist, type, text and regex");
    struct search_place fault;
    struct api_results results = {
        request, reply, search_new(request->snapshot, &asked, &fault, error),
        .lines_per_file = request_number(request, "maxhitsperfile", 0, 0)};
    if (!results.search && fault.field != SEARCH_FIELD_COUNT)
        g_prefix_error(error, "in %s, at column %ld: ", search_field_name(fault.field),
                       query_fault_column(asked.fields[fault.field], fault));
    bool ok = results.search && answer(&results, started, error);
    search_free(results.search);
    return ok;
}
