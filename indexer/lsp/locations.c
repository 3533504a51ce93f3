/* Definitions, declarations, implementations and references. */
#include "lsp/requests.h"
#include "preproc/include_graph.h"

enum { INCLUDED_FILES_MAX = 20 };

static bool append_locations(struct source *source, const char *path, const hit_vector *hits,
                             void *data)
{
    struct lsp_request *request = data;
    g_autofree char *uri = server_uri(request->server, path);
    struct ruler ruler = {.source = source};
    for (size_t i = 0; i < hits->count; i++)
        rpc_append_element(request->result, json_pack("{ssso}", "uri", uri, "range",
                                                      ruler_hit(&ruler, &hits->items[i])));
    return true;
}

static bool append_included_files(struct lsp_request *request, GError **error)
{
    const struct include *include = source_include_at(request->source, request->offset);
    g_autoptr(file_vector) files =
        include ? included_files(request->server->snapshot, request->path, include, error)
                : file_vector_new();
    for (size_t i = 0; files && i < MIN(files->count, INCLUDED_FILES_MAX); i++) {
        g_autofree char *uri = server_uri(request->server, files->items[i].path);
        rpc_append_element(request->result,
                           json_pack("{ssso}", "uri", uri, "range", start_of_file_json()));
    }
    return files != NULL;
}

static bool append_origins(struct lsp_request *request, enum role role, GError **error)
{
    if (!request->subject.name)
        return append_included_files(request, error);
    return subject_origins(request->server->snapshot, &request->subject, role,
                           (struct place_visitor){append_locations, request}, error);
}

bool answer_definition(struct lsp_request *request, GError **error)
{
    return append_origins(request, ROLE_DEF, error);
}

bool answer_declaration(struct lsp_request *request, GError **error)
{
    return append_origins(request, ROLE_DECL, error);
}

bool answer_implementation(struct lsp_request *request, GError **error)
{
    return !request->subject.name ||
           subject_implementations(request->server->snapshot, &request->subject,
                                   (struct place_visitor){append_locations, request}, error);
}

bool answer_references(struct lsp_request *request, GError **error)
{
    json_t *context = json_object_get(request->params, "context");
    bool wants_all = json_is_true(json_object_get(context, "includeDeclaration"));
    return !request->subject.name ||
           subject_occurrences(request->server->snapshot, &request->subject,
                               wants_all ? BIT(ROLE_COUNT) - 1 : BIT(ROLE_REF),
                               (struct place_visitor){append_locations, request}, error);
}
