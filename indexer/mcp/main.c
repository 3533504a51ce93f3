/* The program `sextant-mcp`, which `sextant mcp` becomes: the Model Context Protocol.
 *
 * Since 2026-07-28 each request names its version in `_meta`. Before that, a client began with
 * `initialize`. Neither needs any state here, so both are answered at any time. */
#include "cli/commands/table.h"
#include "cmdline/help.h"
#include "mcp/tools.h"
#include "rpc/rpc.h"

#define META(key) "io.modelcontextprotocol/" key

enum { LIST_LIFETIME_MS = 3600 * 1000 };

static const char current_version[] = "2026-07-28";
static const char *const initialized_versions[] = {"2025-11-25", "2025-06-18", "2025-03-26",
                                                   "2024-11-05", NULL};

struct mcp_server {
    struct output output;
    struct workspace *workspace;
};

static json_t *server_info(void)
{
    return json_pack("{ssss}", "name", "sextant", "version", SEXTANT_VERSION);
}

/* Takes over `result`, and adds what both greetings have. */
static json_t *with_capabilities(json_t *result)
{
    json_object_set_new(result, "capabilities", json_pack("{s{}}", "tools"));
    json_object_set_new(result, "instructions", json_string(tools_instructions));
    return result;
}

static json_t *initialize(json_t *params)
{
    const char *version = json_string_value(json_object_get(params, "protocolVersion"));
    if (!version || !g_strv_contains(initialized_versions, version))
        version = initialized_versions[0];
    return with_capabilities(
        json_pack("{ssso}", "protocolVersion", version, "serverInfo", server_info()));
}

static json_t *with_lifetime(json_t *result)
{
    json_object_set_new(result, "ttlMs", json_integer(LIST_LIFETIME_MS));
    json_object_set_new(result, "cacheScope", json_string("public"));
    return result;
}

static json_t *call_tool(struct mcp_server *server, json_t *params, GError **error)
{
    const char *name = json_string_value(json_object_get(params, "name"));
    json_t *given = json_object_get(params, "arguments");
    const struct command *command = served_command_named(name ? name : "", OFFERED_IN_MCP, error);
    if (command && given && !json_is_object(given) && !json_is_null(given))
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "'arguments' must be an object");
    else if (command)
        return tools_call(server->workspace, command, given);
    return NULL;
}

/* NULL without `error` if there is no such method. */
static json_t *answer(struct mcp_server *server, const char *method, json_t *params,
                      bool is_current, GError **error)
{
    if (strcmp(method, "tools/call") == 0)
        return call_tool(server, params, error);
    if (strcmp(method, "tools/list") == 0)
        return is_current ? with_lifetime(tools_list()) : tools_list();
    if (is_current && strcmp(method, "server/discover") == 0)
        return with_lifetime(
            with_capabilities(json_pack("{s[s]}", "supportedVersions", current_version)));
    if (!is_current && strcmp(method, "initialize") == 0)
        return initialize(params);
    return !is_current && strcmp(method, "ping") == 0 ? json_object() : NULL;
}

static void take_request(struct mcp_server *server, const char *method, json_t *id, json_t *params)
{
    struct output *output = &server->output;
    json_t *meta = json_object_get(params, "_meta");
    const char *version = json_string_value(json_object_get(meta, META("protocolVersion")));
    bool is_current = version || strcmp(method, "server/discover") == 0;
    if (version && strcmp(version, current_version) != 0) {
        rpc_refuse_with(output, id, RPC_UNSUPPORTED_VERSION, "unsupported protocol version",
                        json_pack("{s[s]ss}", "supported", current_version, "requested", version));
        return;
    }
    if (is_current &&
        !(version && json_is_object(json_object_get(meta, META("clientCapabilities"))))) {
        rpc_refuse(output, id, RPC_INVALID_PARAMS,
                   "_meta needs " META("protocolVersion") " and " META("clientCapabilities"));
        return;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    json_t *result = answer(server, method, params, is_current, &error);
    if (!result) {
        g_string_printf(text, "'%s' is not supported", method);
        rpc_refuse(output, id, error ? RPC_INVALID_PARAMS : RPC_METHOD_NOT_FOUND,
                   error ? error->message : text->str);
        return;
    }
    if (is_current) {
        json_object_set_new(result, "resultType", json_string("complete"));
        json_object_set_new(result, "_meta", json_pack("{so}", META("serverInfo"), server_info()));
    }
    rpc_append(text, result);
    rpc_reply(output, id, text);
}

/* Notifications ask for nothing here: a request is over before its cancellation is read. Nor is a
 * response answered, or two programs could refuse each other's refusals for ever. */
static void take_message(struct mcp_server *server, const GString *body)
{
    g_autoptr(GError) error = NULL;
    json_t *message = rpc_parse(body, &error);
    const char *method = json_string_value(json_object_get(message, "method"));
    json_t *id = json_object_get(message, "id");
    bool has_good_id = json_is_string(id) || json_is_integer(id);
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (!message)
        rpc_refuse(&server->output, NULL, RPC_PARSE_ERROR, error->message);
    else if (method ? id && !has_good_id : !is_response)
        rpc_refuse(&server->output, has_good_id ? id : NULL, RPC_INVALID_REQUEST,
                   "a request is an object with a method, and a string or an integer as its id");
    else if (method && id)
        take_request(server, method, id, json_object_get(message, "params"));
    json_decref(message);
}

static enum exit_status run(const struct command *command G_GNUC_UNUSED,
                            const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    struct mcp_server server = {
        .workspace = workspace_new(arguments->operand, arguments_index(arguments), &error)};
    if (!server.workspace)
        return message_error(error);
    output_open(&server.output);
    rpc_start(RPC_BY_LINE);
    while (!server.output.failure) {
        g_autoptr(GString) body = rpc_read(&error);
        if (!body)
            break;
        take_message(&server, body);
    }
    workspace_free(server.workspace);
    return output_close(&server.output, error ? message_error(error) : EXIT_DONE);
}

int main(int argc, char **argv)
{
    return help_or_run(&mcp_command, argc, argv, run);
}
