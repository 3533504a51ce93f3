/* The symbols of a document, and those of the workspace. */
#include "lsp/requests.h"
#include "query/symbols/definition.h"
#include "query/symbols/occurrence_json.h"

enum { NESTING_MAX = 64, WORKSPACE_SYMBOLS_MAX = 500 };

/* A client that declares none takes those of the protocol's first version, File to Array. */
uint64_t symbol_kinds_declared(json_t *value_set)
{
    uint64_t kinds = 0;
    for (size_t i = 0; i < json_array_size(value_set); i++) {
        json_int_t kind = json_integer_value(json_array_get(value_set, i));
        if (kind >= SYMBOL_KIND_FILE && kind <= SYMBOL_KIND_STRUCT)
            kinds |= BIT(kind);
    }
    return kinds ? kinds : BIT(SYMBOL_KIND_ARRAY + 1) - BIT(SYMBOL_KIND_FILE);
}

/* The closest to `kind` of the declared kinds. */
static int symbol_kind(enum kind kind, uint64_t declared)
{
    static const enum symbol_kind choices[KIND_COUNT][2] = {
        [KIND_NAMESPACE] = {SYMBOL_KIND_NAMESPACE},
        [KIND_CLASS] = {SYMBOL_KIND_CLASS, SYMBOL_KIND_STRUCT},
        [KIND_TYPEDEF] = {SYMBOL_KIND_CLASS, SYMBOL_KIND_STRUCT},
        [KIND_STRUCT] = {SYMBOL_KIND_STRUCT, SYMBOL_KIND_CLASS},
        [KIND_UNION] = {SYMBOL_KIND_STRUCT, SYMBOL_KIND_CLASS},
        [KIND_ENUM] = {SYMBOL_KIND_ENUM, SYMBOL_KIND_CLASS},
        [KIND_CONCEPT] = {SYMBOL_KIND_INTERFACE, SYMBOL_KIND_CLASS},
        [KIND_INTERFACE] = {SYMBOL_KIND_INTERFACE, SYMBOL_KIND_CLASS},
        [KIND_TRAIT] = {SYMBOL_KIND_INTERFACE, SYMBOL_KIND_CLASS},
        [KIND_OPTION] = {SYMBOL_KIND_CONSTANT},
        [KIND_TARGET] = {SYMBOL_KIND_FUNCTION},
        [KIND_RULE] = {SYMBOL_KIND_FUNCTION},
        [KIND_MODULE] = {SYMBOL_KIND_NAMESPACE},
        [KIND_MEMBER] = {SYMBOL_KIND_FIELD},
        [KIND_FUNCTION] = {SYMBOL_KIND_FUNCTION},
        [KIND_MACRO] = {SYMBOL_KIND_CONSTANT},
        [KIND_ENUMERATOR] = {SYMBOL_KIND_ENUM_MEMBER, SYMBOL_KIND_CONSTANT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(choices[kind]); i++)
        if (declared & BIT(choices[kind][i]))
            return (int)choices[kind][i];
    return declared & BIT(SYMBOL_KIND_VARIABLE) ? SYMBOL_KIND_VARIABLE : __builtin_ctzll(declared);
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

json_t *symbol_json(struct ruler *ruler, const struct hit *hit, uint64_t declared_kinds)
{
    struct span span = symbol_span(ruler->source, hit);
    json_t *range = ruler_range(ruler, span.start, span.end);
    return json_pack("{sosisoso}", "name", text_json(hit->name), "kind",
                     symbol_kind(hit->kind, declared_kinds), "range", range, "selectionRange",
                     ruler_hit(ruler, hit));
}

/* Empty for a name that nothing holds. */
static json_t *container_json(struct source *source, const struct hit *hit)
{
    g_autofree char *name = definition_container(source, hit);
    return text_json(slice_of(name ? name : ""));
}

static json_t *information_json(struct ruler *ruler, const char *uri, const struct hit *hit,
                                uint64_t declared_kinds)
{
    return json_pack("{sosisos{ssso}}", "name", text_json(hit->name), "kind",
                     symbol_kind(hit->kind, declared_kinds), "containerName",
                     container_json(ruler->source, hit), "location", "uri", uri, "range",
                     ruler_hit(ruler, hit));
}

static void append_nested(GString *result, struct ruler *ruler, const hit_vector *hits,
                          uint64_t declared_kinds)
{
    struct {
        json_t *symbol;
        struct span span;
    } open[NESTING_MAX];
    size_t depth = 0;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct span span = symbol_span(ruler->source, hit);
        bool had_top = depth > 0;
        while (depth == NESTING_MAX || (depth > 0 && (span.start < open[depth - 1].span.start ||
                                                      span.end > open[depth - 1].span.end)))
            depth--;
        if (had_top && depth == 0)
            rpc_append_element(result, open[0].symbol);

        json_t *symbol = symbol_json(ruler, hit, declared_kinds);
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

bool answer_document_symbols(struct lsp_request *request, GError **error)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_outline(request->source, hits);
    struct ruler ruler = {.source = request->source};
    uint64_t kinds = request->server->document_kinds;
    if (request->server->takes_nested_symbols) {
        append_nested(request->result, &ruler, hits, kinds);
    } else {
        g_autofree char *uri = server_uri(request->server, request->path);
        for (size_t i = 0; i < hits->count; i++)
            rpc_append_element(request->result,
                               information_json(&ruler, uri, &hits->items[i], kinds));
    }
    return source_check(request->source, error);
}

struct symbol_results {
    struct lsp_request *request;
    guint room;
};

static bool append_found(struct source *source, const char *path, const hit_vector *hits,
                         void *data)
{
    struct symbol_results *search = data;
    g_autofree char *uri = server_uri(search->request->server, path);
    struct ruler ruler = {.source = source};
    for (size_t i = 0; i < hits->count && search->room > 0; i++, search->room--)
        rpc_append_element(search->request->result,
                           information_json(&ruler, uri, &hits->items[i],
                                            search->request->server->workspace_kinds));
    return search->room > 0;
}

bool answer_workspace_symbols(struct lsp_request *request, GError **error)
{
    const char *text = json_string_value(json_object_get(request->params, "query"));
    if (!text)
        return fail(error, ERROR_INVALID, "the query is missing");
    struct symbol_results search = {request, WORKSPACE_SYMBOLS_MAX};
    /* The client asks again at each key, and then has no use for this answer. */
    return query_search_symbols(request->server->snapshot, text, rpc_is_quiet,
                                (struct place_visitor){append_found, &search}, error);
}
