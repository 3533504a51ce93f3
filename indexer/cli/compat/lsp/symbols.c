/* The symbols of a document, and those of the workspace. */
#include "cli/compat/lsp/requests.h"
#include "query/occurrence_json.h"

enum { NESTING_MAX = 64, WORKSPACE_SYMBOLS_MAX = 500, SYMBOL_KIND_VARIABLE = 13 };

int symbol_kind(enum kind kind)
{
    static const int kinds[KIND_COUNT] = {
        [KIND_NAMESPACE] = 3, [KIND_CLASS] = 5,    [KIND_TYPEDEF] = 5,     [KIND_MEMBER] = 8,
        [KIND_ENUM] = 10,     [KIND_CONCEPT] = 11, [KIND_FUNCTION] = 12,   [KIND_MACRO] = 14,
        [KIND_STRUCT] = 23,   [KIND_UNION] = 23,   [KIND_ENUMERATOR] = 22, [KIND_INTERFACE] = 11,
        [KIND_TRAIT] = 11,
    };
    return kinds[kind] ? kinds[kind] : SYMBOL_KIND_VARIABLE;
}

struct span symbol_span(struct source *source, const struct hit *hit)
{
    struct span span = {.start = hit->offset, .end = hit->offset + hit->length};
    struct extent extent = source_extent_of(source, hit);
    if (extent.name.data)
        span =
            (struct span){.start = MIN(span.start, extent.start), .end = MAX(span.end, extent.end)};
    return span;
}

json_t *symbol_json(struct ruler *ruler, const struct hit *hit)
{
    struct span span = symbol_span(ruler->source, hit);
    json_t *range = ruler_range(ruler, span.start, span.end);
    return json_pack("{sosisoso}", "name", text_json(hit->name), "kind", symbol_kind(hit->kind),
                     "range", range, "selectionRange", ruler_hit(ruler, hit));
}

/* Empty for a name that nothing holds. */
static json_t *container_json(struct source *source, const struct hit *hit)
{
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_name(source, hit, name);
    size_t own = MIN(hit->name.length + strlen("::"), name->len);
    return text_json((struct slice){name->str, name->len - own});
}

static json_t *information_json(struct ruler *ruler, const char *uri, const struct hit *hit)
{
    return json_pack("{sosisos{ssso}}", "name", text_json(hit->name), "kind",
                     symbol_kind(hit->kind), "containerName", container_json(ruler->source, hit),
                     "location", "uri", uri, "range", ruler_hit(ruler, hit));
}

static void append_nested(GString *result, struct ruler *ruler, const GArray *hits)
{
    struct {
        json_t *symbol;
        struct span span;
    } open[NESTING_MAX];
    size_t depth = 0;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        struct span span = symbol_span(ruler->source, hit);
        bool had_top = depth > 0;
        while (depth == NESTING_MAX || (depth > 0 && (span.start < open[depth - 1].span.start ||
                                                      span.end > open[depth - 1].span.end)))
            depth--;
        if (had_top && depth == 0)
            rpc_append_element(result, open[0].symbol);

        json_t *symbol = symbol_json(ruler, hit);
        json_object_set_new(symbol, "children", json_array());
        if (hit->qualifier.length)
            json_object_set_new(symbol, "detail", text_json(hit->qualifier));
        if (depth > 0)
            json_array_append_new(json_object_get(open[depth - 1].symbol, "children"), symbol);
        open[depth].symbol = symbol;
        open[depth++].span = span;
    }
    if (depth > 0)
        rpc_append_element(result, open[0].symbol);
}

bool answer_document_symbols(struct request *request, GError **error)
{
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    source_outline(request->source, hits);
    struct ruler ruler = {.source = request->source};
    if (request->server->takes_nested_symbols) {
        append_nested(request->result, &ruler, hits);
    } else {
        g_autofree char *uri = server_uri(request->server, request->path);
        for (guint i = 0; i < hits->len; i++)
            rpc_append_element(request->result,
                               information_json(&ruler, uri, &g_array_index(hits, struct hit, i)));
    }
    return source_check(request->source, error);
}

struct search {
    struct request *request;
    guint room;
};

static bool append_found(struct source *source, const char *path, const GArray *hits, void *data)
{
    struct search *search = data;
    g_autofree char *uri = server_uri(search->request->server, path);
    struct ruler ruler = {.source = source};
    for (guint i = 0; i < hits->len && search->room > 0; i++, search->room--)
        rpc_append_element(search->request->result,
                           information_json(&ruler, uri, &g_array_index(hits, struct hit, i)));
    return search->room > 0;
}

bool answer_workspace_symbols(struct request *request, GError **error)
{
    const char *text = json_string_value(json_object_get(request->params, "query"));
    if (!text)
        return fail(error, ERROR_INVALID, "the query is missing");
    struct search search = {request, WORKSPACE_SYMBOLS_MAX};
    /* The client asks again at each key, and then has no use for this answer. */
    return workspace_search(&request->server->workspace, text, rpc_is_quiet,
                            (struct place_visitor){append_found, &search}, error);
}
