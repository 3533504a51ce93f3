/* The program `sextant-lsp`, which `sextant lsp` becomes: takes each message to its handler. */
#include "cmdline/help.h"
#include "lsp/requests.h"
#include "lsp/saves.h"

enum { SYNC_INCREMENTAL = 2 };

enum stage { STAGE_NEW, STAGE_SERVING, STAGE_SHUT_DOWN };

/* What a request's parameters name. */
enum about { ABOUT_WORKSPACE, ABOUT_DOCUMENT, ABOUT_POSITION, ABOUT_ITEM };

static const struct method {
    const char *name;
    const char *capability; /* NULL if another method's covers it */
    request_handler *answer;
    enum about about;
    bool is_single; /* the result is an object or null, and no list */
} methods[] = {
    {"textDocument/definition", "definitionProvider", answer_definition, ABOUT_POSITION, false},
    {"textDocument/declaration", "declarationProvider", answer_declaration, ABOUT_POSITION, false},
    {"textDocument/implementation", "implementationProvider", answer_implementation, ABOUT_POSITION,
     false},
    {"textDocument/references", "referencesProvider", answer_references, ABOUT_POSITION, false},
    {"textDocument/hover", "hoverProvider", answer_hover, ABOUT_POSITION, true},
    {"textDocument/documentSymbol", "documentSymbolProvider", answer_document_symbols,
     ABOUT_DOCUMENT, false},
    {"workspace/symbol", "workspaceSymbolProvider", answer_workspace_symbols, ABOUT_WORKSPACE,
     false},
    {"textDocument/prepareCallHierarchy", "callHierarchyProvider", answer_prepare_calls,
     ABOUT_POSITION, false},
    {"callHierarchy/incomingCalls", NULL, answer_incoming_calls, ABOUT_ITEM, false},
    {"callHierarchy/outgoingCalls", NULL, answer_outgoing_calls, ABOUT_ITEM, false},
};

static const struct notification {
    const char *name;
    bool (*take)(struct lsp_server *server, json_t *params, GError **error);
} notifications[] = {
    {"textDocument/didOpen", server_open},
    {"textDocument/didChange", server_change},
    {"textDocument/didSave", server_save},
    {"textDocument/didClose", server_close},
};

/* The member that `keys`, parted by dots, lead to; or NULL. */
static json_t *member(json_t *object, const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, ".", -1);
    for (char **name = names; *name; name++)
        object = json_object_get(object, *name);
    return object;
}

static void initialize(struct lsp_server *server, json_t *params, GString *result)
{
    const char *folder = json_string_value(member(params, "rootUri"));
    if (!folder)
        folder =
            json_string_value(member(json_array_get(member(params, "workspaceFolders"), 0), "uri"));
    if (folder)
        server_enter(server, folder);
    json_t *client = member(params, "capabilities.textDocument");
    server->takes_nested_symbols =
        json_is_true(member(client, "documentSymbol.hierarchicalDocumentSymbolSupport"));
    server->document_kinds =
        symbol_kinds_declared(member(client, "documentSymbol.symbolKind.valueSet"));
    server->workspace_kinds =
        symbol_kinds_declared(member(params, "capabilities.workspace.symbol.symbolKind.valueSet"));
    json_t *formats = member(client, "hover.contentFormat");
    server->takes_markdown =
        g_strcmp0(json_string_value(json_array_get(formats, 0)), "markdown") == 0;

    json_t *capabilities =
        json_pack("{sss{sbsisb}}", "positionEncoding", "utf-16", "textDocumentSync", "openClose",
                  true, "change", SYNC_INCREMENTAL, "save", true);
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (methods[i].capability)
            json_object_set_new(capabilities, methods[i].capability, json_true());
    rpc_append(result, json_pack("{sos{ssss}}", "capabilities", capabilities, "serverInfo", "name",
                                 "sextant", "version", SEXTANT_VERSION));
}

/* Fills in the document and the place that the parameters name. */
static bool read_place(struct lsp_request *request, enum about about, struct source *spare,
                       GError **error)
{
    json_t *params = request->params;
    const char *uri = about == ABOUT_ITEM ? json_string_value(member(params, "item.uri"))
                                          : document_uri(params, error);
    if (!uri)
        return about == ABOUT_ITEM && fail(error, ERROR_INVALID, "item.uri is missing");
    request->path = server_path(request->server, uri);
    if (source_load_path(spare, request->server->snapshot, request->path, error))
        request->source = spare;
    if (!request->source || about == ABOUT_DOCUMENT)
        return request->source != NULL;
    size_t offset;
    json_t *position =
        member(params, about == ABOUT_ITEM ? "item.selectionRange.start" : "position");
    if (!position_offset(position, source_text(request->source), &offset, error))
        return false;
    request->offset = (uint32_t)offset;
    if (about == ABOUT_POSITION)
        request->subject = subject_at(request->source, request->offset);
    return source_check(request->source, error);
}

static bool ask(struct lsp_server *server, const struct method *method, json_t *params,
                GString *result, GError **error)
{
    struct lsp_request request = {server, params, .result = result};
    g_autoptr(Source) spare = source_new();
    g_string_assign(result, method->is_single ? "" : "[");
    bool ok =
        server_begin(server, error) && server_refresh(server, error) &&
        (method->about == ABOUT_WORKSPACE || read_place(&request, method->about, spare, error)) &&
        method->answer(&request, error);
    g_string_append(result, !method->is_single ? "]" : result->len ? "" : "null");
    subject_clear(&request.subject);
    g_free(request.path);
    server_end(server);
    return ok;
}

static void take_request(struct lsp_server *server, enum stage *stage, const char *name, json_t *id,
                         json_t *params)
{
    struct output *output = &server->output;
    const struct method *method = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        method = strcmp(methods[i].name, name) == 0 ? &methods[i] : method;
    bool is_initialize = strcmp(name, "initialize") == 0;
    g_autoptr(GString) result = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    if (*stage == STAGE_NEW && is_initialize) {
        *stage = STAGE_SERVING;
        initialize(server, params, result);
        rpc_reply(output, id, result);
    } else if (*stage == STAGE_NEW) {
        rpc_refuse(output, id, RPC_NOT_INITIALIZED, "'initialize' must come first");
    } else if (*stage == STAGE_SHUT_DOWN || is_initialize) {
        rpc_refuse(output, id, RPC_INVALID_REQUEST,
                   is_initialize ? "'initialize' came twice" : "the server has been shut down");
    } else if (strcmp(name, "shutdown") == 0) {
        *stage = STAGE_SHUT_DOWN;
        rpc_reply(output, id, g_string_assign(result, "null"));
    } else if (!method) {
        g_string_printf(result, "'%s' is not supported", name);
        rpc_refuse(output, id, RPC_METHOD_NOT_FOUND, result->str);
    } else if (ask(server, method, params, result, &error)) {
        rpc_reply(output, id, result);
    } else {
        bool is_invalid = g_error_matches(error, SEXTANT_ERROR, ERROR_INVALID);
        rpc_refuse(output, id, is_invalid ? RPC_INVALID_PARAMS : RPC_REQUEST_FAILED,
                   error->message);
    }
}

/* The protocol has a server pass over those that it does not know. */
static void take_notification(struct lsp_server *server, const char *name, json_t *params)
{
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(notifications); i++)
        if (strcmp(notifications[i].name, name) == 0 &&
            !notifications[i].take(server, params, &error))
            rpc_warn(&server->output, error->message);
}

/* False once the client has said to exit. */
static bool take_message(struct lsp_server *server, enum stage *stage, const GString *body)
{
    g_autoptr(GError) error = NULL;
    json_t *message = rpc_parse(body, &error);
    const char *name = json_string_value(member(message, "method"));
    json_t *id = member(message, "id"), *params = member(message, "params");
    bool is_exit = g_strcmp0(name, "exit") == 0;
    g_autofree char *failure = saves_take_failure(server->saves);
    if (failure)
        rpc_warn(&server->output, failure);

    if (!message)
        rpc_refuse(&server->output, NULL, RPC_PARSE_ERROR, error->message);
    else if (!name)
        rpc_refuse(&server->output, id, RPC_INVALID_REQUEST, "a message needs a method");
    else if (id)
        take_request(server, stage, name, id, params);
    else if (*stage == STAGE_SERVING)
        take_notification(server, name, params);
    json_decref(message);
    return !is_exit;
}

static enum exit_status run(const struct command *command G_GNUC_UNUSED,
                            const struct arguments *arguments)
{
    struct lsp_server server;
    server_init(&server, arguments_index(arguments));
    rpc_start(RPC_BY_CONTENT_LENGTH);
    enum stage stage = STAGE_NEW;
    g_autoptr(GError) error = NULL;
    for (bool goes_on = true; goes_on && !server.output.failure;) {
        g_autoptr(GString) body = rpc_read(&error);
        goes_on = body && take_message(&server, &stage, body);
    }
    server_clear(&server);
    /* The protocol asks for 1 where no shutdown came first. */
    enum exit_status status = stage == STAGE_SHUT_DOWN ? EXIT_DONE : EXIT_NOTHING_FOUND;
    return output_close(&server.output, error ? message_error(error) : status);
}

int main(int argc, char **argv)
{
    return help_or_run(&lsp_command, argc, argv, run);
}
