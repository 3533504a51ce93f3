/* Definitions, declarations and references. */
#include "cli/compat/lsp/requests.h"
#include "query/file_finder.h"

enum { INCLUDED_FILES_MAX = 20 };

static bool append_locations(struct source *source, const char *path, const GArray *hits,
                             void *data)
{
    struct request *request = data;
    g_autofree char *uri = server_uri(request->server, path);
    struct ruler ruler = {.source = source};
    for (guint i = 0; i < hits->len; i++)
        rpc_append_element(request->result,
                           json_pack("{ssso}", "uri", uri, "range",
                                     ruler_hit(&ruler, &g_array_index(hits, struct hit, i))));
    return true;
}

static bool append_included_files(struct request *request, GError **error)
{
    size_t count;
    const struct span *spans = source_spans(request->source, &count);
    for (const struct span *span = spans; count > 0 && span < spans + count; span++) {
        if (span->kind != SPAN_INCLUDE || request->offset < span->start ||
            request->offset >= span->end || span->end - span->start < sizeof "<>")
            continue;
        const char *written = source_text(request->source).data + span->start;
        g_autofree char *name = g_strndup(written + 1, span->end - span->start - 2);
        g_autoptr(GArray) files =
            query_included_files(request->server->workspace.query, request->path, name,
                                 *written == '"', INCLUDED_FILES_MAX, error);
        for (guint i = 0; files && i < files->len; i++) {
            g_autofree char *uri =
                server_uri(request->server, g_array_index(files, struct indexed_file, i).path);
            rpc_append_element(request->result,
                               json_pack("{ssso}", "uri", uri, "range", start_of_file_json()));
        }
        return files != NULL;
    }
    return true;
}

static bool append_origins(struct request *request, enum role role, GError **error)
{
    if (!request->subject.name)
        return append_included_files(request, error);
    return workspace_origins(&request->server->workspace, &request->subject, role,
                             (struct place_visitor){append_locations, request}, error);
}

bool answer_definition(struct request *request, GError **error)
{
    return append_origins(request, ROLE_DEF, error);
}

bool answer_declaration(struct request *request, GError **error)
{
    return append_origins(request, ROLE_DECL, error);
}

bool answer_references(struct request *request, GError **error)
{
    json_t *context = json_object_get(request->params, "context");
    bool wants_all = json_is_true(json_object_get(context, "includeDeclaration"));
    return !request->subject.name ||
           workspace_occurrences(&request->server->workspace, &request->subject,
                                 wants_all ? BIT(ROLE_COUNT) - 1 : BIT(ROLE_REF),
                                 (struct place_visitor){append_locations, request}, error);
}
