/* The call hierarchy. An item is a function, a macro, or a file for the code outside them. */
#include "lsp/requests.h"
#include "query/calls/code_places.h"
#include "query/symbols/occurrence_json.h"
#include "util/path.h"

/* One name may have hundreds of definitions where the compiler has not told them apart. */
enum { CALLEE_DEFINITIONS_MAX = 10 };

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

struct items {
    const struct lsp_server *server;
    json_t *list;
    size_t limit;
    bool wants_callable;
};

static bool add_items(struct source *source, const char *path, const hit_vector *hits, void *data)
{
    struct items *items = data;
    struct ruler ruler = {.source = source};
    for (size_t i = 0; i < hits->count && json_array_size(items->list) < items->limit; i++) {
        const struct hit *hit = &hits->items[i];
        if (!items->wants_callable || hit->kind == KIND_FUNCTION || hit->kind == KIND_MACRO)
            json_array_append_new(items->list, item_json(items->server, &ruler, path, hit));
    }
    return json_array_size(items->list) < items->limit;
}

static bool find_items(struct items *items, const struct subject *subject, GError **error)
{
    items->list = json_array();
    return !subject->name || subject_origins(items->server->snapshot, subject, ROLE_DEF,
                                             (struct place_visitor){add_items, items}, error);
}

bool answer_prepare_calls(struct lsp_request *request, GError **error)
{
    struct items items = {request->server, .limit = SIZE_MAX, .wants_callable = true};
    bool ok = find_items(&items, &request->subject, error);
    for (size_t i = 0; i < json_array_size(items.list); i++)
        rpc_append_element(request->result, json_incref(json_array_get(items.list, i)));
    json_decref(items.list);
    return ok;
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

/* Adds a call to the entry of each item in `callees`. The keys of `calls` are the items' places. */
static void add_call(json_t *calls, json_t *callees, json_t *range)
{
    for (size_t i = 0; i < json_array_size(callees); i++) {
        json_t *callee = json_array_get(callees, i);
        g_autoptr(GString) key = g_string_new(json_string_value(json_object_get(callee, "uri")));
        rpc_append(key, json_incref(json_object_get(callee, "selectionRange")));
        if (!json_object_get(calls, key->str))
            json_object_set_new(calls, key->str, json_pack("{sOs[]}", "to", callee, "fromRanges"));
        json_array_append(json_object_get(json_object_get(calls, key->str), "fromRanges"), range);
    }
    json_decref(range);
}

/* The items that a call may reach, looked up once for each callee; borrowed from `known`. */
static json_t *callees_of(const struct lsp_request *request, const struct hit *call,
                          GHashTable *known, GError **error)
{
    struct subject subject = subject_of(request->source, call);

    g_autofree char *key = g_strdup_printf(
        "%" G_GUINT64_FORMAT " %u %s",
        call->entity ? call->entity->id : resolve_hit(request->source, call).symbol.id,
        subject.binding, subject.name);
    struct items items = {request->server, g_hash_table_lookup(known, key),
                          .limit = CALLEE_DEFINITIONS_MAX};
    bool ok = true;
    if (!items.list) {
        ok = find_items(&items, &subject, error);
        g_hash_table_insert(known, g_steal_pointer(&key), items.list);
    }
    subject_clear(&subject);
    return ok ? items.list : NULL;
}

static void release_json(void *value)
{
    json_decref(value);
}

struct outgoing {
    const struct lsp_server *server;
    struct ruler *ruler; /* of the caller's file */
    json_t *calls;
};

static void add_target(const struct hit *call, struct source *source, const struct hit *target,
                       void *data)
{
    struct outgoing *outgoing = data;
    json_t *item = item_json(outgoing->server, &(struct ruler){.source = source},
                             source_file(source)->path, target);
    json_t *items = json_pack("[o]", with_note(item, call));
    add_call(outgoing->calls, items, ruler_hit(outgoing->ruler, call));
    json_decref(items);
}

bool answer_outgoing_calls(struct lsp_request *request, GError **error)
{
    struct hit caller = hit_of_item(request);
    if (!caller.name.data)
        return true;
    g_autoptr(hit_vector) hits = hit_vector_new();
    code_calls_in(request->source, symbol_span(request->source, &caller), hits);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_json);
    struct ruler ruler = {.source = request->source};
    json_t *calls = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < hits->count; i++) {
        const struct hit *hit = &hits->items[i];
        json_t *callees = callees_of(request, hit, known, error);
        ok = callees != NULL;
        add_call(calls, callees, ruler_hit(&ruler, hit));
    }
    struct subject subject = subject_of(request->source, &caller);
    ok = ok && subject_call_targets(request->server->snapshot, &subject, add_target,
                                    &(struct outgoing){request->server, &ruler, calls}, error);
    subject_clear(&subject);
    for (void *each = json_object_iter(calls); each; each = json_object_iter_next(calls, each))
        rpc_append_element(request->result, json_incref(json_object_iter_value(each)));
    json_decref(calls);
    return ok;
}
