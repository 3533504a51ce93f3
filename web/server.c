#include "server.h"

#include "routes.h"
#include "workers.h"

#include <microhttpd.h>

enum { CONNECTION_LIMIT = 512, IDLE_SECONDS = 30 };

static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; "
                                "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
};

struct server {
    const struct listener *listener;
    const char *base_path;
    struct MHD_Daemon *daemon;
    GMutex workers_lock;
    struct workers *workers; /* NULL once the server is stopping */
};

/* A request and its reply. It is a worker's while the connection is suspended. */
struct exchange {
    struct MHD_Connection *connection;
    struct request request;
    struct reply reply;
    bool is_answered;
};

static void free_body(void *body)
{
    g_string_free(body, TRUE);
}

static void add_headers(struct MHD_Response *response, const struct reply *reply)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_headers); i++)
        MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]);
    MHD_add_response_header(response, "Content-Type", reply->media_type);
    MHD_add_response_header(response, "Cache-Control",
                            reply->immutable ? "max-age=31536000, immutable" : "no-cache");
    if (reply->location->len)
        MHD_add_response_header(response, "Location", reply->location->str);
    if (reply->disposition->len)
        MHD_add_response_header(response, "Content-Disposition", reply->disposition->str);
    if (reply->status == HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", "GET, HEAD");
}

static enum MHD_Result send_reply(struct exchange *exchange)
{
    struct reply *reply = &exchange->reply;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        reply->body->len, reply->body->str, free_body, reply->body);
    if (!response)
        return MHD_NO;
    reply->body = g_string_new(NULL); /* the response has taken the old one */

    add_headers(response, reply);
    enum MHD_Result result = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct exchange *exchange, enum http_status status,
                              const char *reason)
{
    reply_reset(&exchange->reply, status, MEDIA_TEXT);
    g_string_append_printf(exchange->reply.body, "%s\n", reason);
    return send_reply(exchange);
}

static enum MHD_Result add_argument(void *request, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                    const char *name, const char *value)
{
    request_add_argument(request, name, value ? value : "");
    return MHD_YES;
}

static struct exchange *exchange_new(const struct server *server, struct MHD_Connection *connection,
                                     const char *url)
{
    struct exchange *exchange = g_new0(struct exchange, 1);
    exchange->connection = connection;
    request_init(&exchange->request, server->base_path, url);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_argument, &exchange->request);
    reply_init(&exchange->reply);
    return exchange;
}

static void exchange_free(G_GNUC_UNUSED void *server,
                          G_GNUC_UNUSED struct MHD_Connection *connection, void **state,
                          G_GNUC_UNUSED enum MHD_RequestTerminationCode reason)
{
    struct exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;
    request_clear(&exchange->request);
    reply_clear(&exchange->reply);
    g_free(exchange);
}

/* Answering this early closes the connection, so only refusals do it. */
static enum MHD_Result check_head(const struct server *server, struct exchange *exchange,
                                  const char *method)
{
    const char *host = MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, "Host");
    if (!listener_accepts_host(server->listener, host))
        return refuse(exchange, HTTP_FORBIDDEN,
                      "this server listens on loopback, and answers only to localhost or a "
                      "loopback address in the Host header");
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return refuse(exchange, HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD are allowed");
    return MHD_YES;
}

static void render(void *job, struct query *query)
{
    struct exchange *exchange = job;
    routes_answer(&exchange->request, query, &exchange->reply);
    exchange->is_answered = true;
    MHD_resume_connection(exchange->connection);
}

static enum MHD_Result hand_to_worker(struct server *server, struct exchange *exchange)
{
    g_mutex_lock(&server->workers_lock);
    bool is_running = server->workers != NULL;
    if (is_running) {
        MHD_suspend_connection(exchange->connection);
        workers_submit(server->workers, exchange);
    }
    g_mutex_unlock(&server->workers_lock);
    return is_running ? MHD_YES : refuse(exchange, HTTP_UNAVAILABLE, "the server is stopping");
}

/* Called for the head, for each piece of a body, at the request's end, and once it is resumed. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *url,
                                  const char *method, G_GNUC_UNUSED const char *version,
                                  G_GNUC_UNUSED const char *body, size_t *body_length, void **state)
{
    struct exchange *exchange = *state;
    if (!exchange) {
        *state = exchange_new(server, connection, url);
        return check_head(server, *state, method);
    }
    if (*body_length > 0) {
        *body_length = 0;
        return MHD_YES;
    }
    return exchange->is_answered ? send_reply(exchange) : hand_to_worker(server, exchange);
}

/* The library's own decoding would cut a path short at %00 without a word. */
static size_t keep_encoded(G_GNUC_UNUSED void *server,
                           G_GNUC_UNUSED struct MHD_Connection *connection, char *text)
{
    return strlen(text);
}

struct server *server_start(const struct listener *listener, const char *index_path,
                            const char *base_path, GError **error)
{
    struct server *server = g_new0(struct server, 1);
    server->listener = listener;
    server->base_path = base_path;
    g_mutex_init(&server->workers_lock);
    server->workers = workers_new(index_path, render);

    /* clang-format off */
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | MHD_ALLOW_SUSPEND_RESUME,
        0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, listener->socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTION_LIMIT,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_free, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_encoded, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    if (!server->daemon) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot start the HTTP server");
        server_stop(server);
        return NULL;
    }
    return server;
}

void server_stop(struct server *server)
{
    /* The workers first: the library cannot stop while a connection is suspended. */
    g_mutex_lock(&server->workers_lock);
    struct workers *workers = g_steal_pointer(&server->workers);
    g_mutex_unlock(&server->workers_lock);
    workers_free(workers);

    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    g_mutex_clear(&server->workers_lock);
    g_free(server);
}
