/* The call hierarchy. An item is a function, a macro, or a file for the code outside them. */
#include "lsp/requests.h"
#include "query/calls/code_places.h"
#include "query/symbols/occurrence_json.h"
#include "util/path.h"

static json_t *item_json(const struct lsp_server *server, struct ruler *ruler, const char *path,
                         const struct hit *hit)
{
    json_t *item = symbol_json(ruler, hit, server->document_kinds);
    g_autofree char *uri = server_uri(server, path);
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_name(ruler->source, hit, name);
    json_object_set_new(item, "uri", json_string(uri));
    json_object_set_new(item, "detail", string_json(name->str));
    return item;
}

static json_t *file_item_json(const struct lsp_server *server, const char *path)
{
    g_autofree char *uri = server_uri(server, path);
    return json_pack("{sosisssoso}", "name", text_json(slice_of(path_name(path))), "kind",
                     SYMBOL_KIND_FILE, "uri", uri, "range", start_of_file_json(), "selectionRange",
                     start_of_file_json());
}

static bool append_callables(struct source *source, const char *path, const hit_vector *hits,
                             void *data)
{
    struct lsp_request *request = data;
    struct ruler ruler = {.source = source};
    VECTOR_FOREACH (const struct hit, hit, hits)
        if (hit->kind == KIND_FUNCTION || hit->kind == KIND_MACRO)
            rpc_append_element(request->result, item_json(request->server, &ruler, path, hit));
    return true;
}

bool answer_prepare_calls(struct lsp_request *request, GError **error)
{
    return !request->subject.name ||
           subject_origins(request->server->snapshot, &request->subject, ROLE_DEF,
                           (struct place_visitor){append_callables, request}, error);
}

/* What the request's item stands for; `name.data` is NULL if that is gone. */
static struct hit hit_of_item(const struct lsp_request *request)
{
    json_t *item = json_object_get(request->params, "item");
    const char *name = json_string_value(json_object_get(item, "name"));
    return name ? code_definition_near(request->source, slice_of(name), request->offset)
                : (struct hit){0};
}

static json_t *caller_json(const struct lsp_server *server, struct ruler *ruler, const char *path,
                           struct extent caller)
{
    if (!caller.name.data)
        return file_item_json(server, path);
    struct hit definition = code_caller_definition(ruler->source, caller);
    return item_json(server, ruler, path, &definition);
}

/* Adds a call's note, such as "via ops::read", to an item's detail. */
static json_t *with_note(json_t *item, const struct hit *call)
{
    const char *detail = json_string_value(json_object_get(item, "detail"));
    g_autofree char *text = g_strconcat(detail ? detail : "", detail ? " " : "", call->note, NULL);
    if (call->note)
        json_object_set_new(item, "detail", string_json(text));
    return item;
}

static bool append_callers(struct source *source, const char *path, const hit_vector *hits,
                           void *data)
{
    struct lsp_request *request = data;
    struct ruler ruler = {.source = source};
    json_t *calls = json_array();
    g_autoptr(GHashTable) ranges_by_caller = g_hash_table_new(NULL, NULL);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct extent caller = code_caller_at(source, hit->offset);
        void *key = GUINT_TO_POINTER(caller.name.data ? caller.name_offset : NONE);
        json_t *ranges = g_hash_table_lookup(ranges_by_caller, key);
        if (!ranges) {
            ranges = json_array();
            g_hash_table_insert(ranges_by_caller, key, ranges);
            json_array_append_new(
                calls, json_pack("{soso}", "from",
                                 with_note(caller_json(request->server, &ruler, path, caller), hit),
                                 "fromRanges", ranges));
        }
        json_array_append_new(ranges, ruler_hit(&ruler, hit));
    }
    for (size_t i = 0; i < json_array_size(calls); i++)
        rpc_append_element(request->result, json_incref(json_array_get(calls, i)));
    json_decref(calls);
    return true;
}

bool answer_incoming_calls(struct lsp_request *request, GError **error)
{
    struct hit hit = hit_of_item(request);
    if (!hit.name.data)
        return true;
    struct subject subject = subject_of(request->source, &hit);
    bool ok = subject_callers(request->server->snapshot, &subject,
                              (struct place_visitor){append_callers, request}, error);
    subject_clear(&subject);
    return ok;
}

struct outgoing {
    const struct lsp_server *server;
    struct ruler ruler; /* of the caller's file */
    json_t *entries;    /* by the callee's place */
};

static void add_callee(const hit_vector *calls, struct source *source, const struct hit *callee,
                       void *data)
{
    struct outgoing *outgoing = data;
    const char *path = source_file(source)->path;
    g_autofree char *key = g_strdup_printf("%s:%u", path, callee->offset);
    json_t *entry = json_object_get(outgoing->entries, key);
    if (!entry) {
        json_t *item = item_json(outgoing->server, &(struct ruler){.source = source}, path, callee);
        entry = json_pack("{sos[]}", "to", with_note(item, calls->items), "fromRanges");
        json_object_set_new_nocheck(outgoing->entries, key, entry);
    }
    VECTOR_FOREACH (const struct hit, call, calls)
        json_array_append_new(json_object_get(entry, "fromRanges"),
                              ruler_hit(&outgoing->ruler, call));
}

bool answer_outgoing_calls(struct lsp_request *request, GError **error)
{
    struct hit caller = hit_of_item(request);
    if (!caller.name.data)
        return true;
    struct subject subject = subject_of(request->source, &caller);
    json_t *entries = json_object();
    struct outgoing outgoing = {request->server, {.source = request->source}, entries};
    bool ok =
        subject_callees(request->server->snapshot, &subject, symbol_span(request->source, &caller),
                        (struct callee_visitor){add_callee, &outgoing}, error);
    subject_clear(&subject);
    for (void *each = json_object_iter(entries); each; each = json_object_iter_next(entries, each))
        rpc_append_element(request->result, json_incref(json_object_iter_value(each)));
    json_decref(entries);
    return ok;
}
