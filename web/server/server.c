#include "web/server/server.h"

#include "web/http/html.h"
#include "web/http/negotiation.h"
#include "web/server/routes.h"
#include "web/server/workers.h"

#include <microhttpd.h>

/* A small reply is never refused: the limit on connections bounds their sum. */
enum { SMALL_REPLY_BYTES = 256 << 10 };

enum { UNPACKED_PIECE_BYTES = 64 << 10 };

static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; "
                                "script-src 'self'; connect-src 'self'; "
                                "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Vary", "Accept-Encoding"},
    {"Referrer-Policy", "same-origin"},
};

struct server {
    const struct listener *listener;
    const char *base_path;
    struct MHD_Daemon *daemon;
    struct server_limits limits;
    GMutex lock; /* for the rest */
    struct workers *pools[POOL_COUNT];
    bool is_stopping;
    size_t waiting_bytes;   /* of large replies */
    unsigned slow_requests; /* queued or running */
};

/* A request and its reply. It is a worker's while the connection is suspended. */
struct exchange {
    struct server *server;
    struct MHD_Connection *connection;
    struct client_headers client;
    struct request request;
    struct reply reply;
    enum pool pool;
    size_t waiting_bytes; /* its share of the server's */
    bool is_answered;
};

static void free_body(void *body)
{
    g_string_free(body, TRUE);
}

static ssize_t read_unpacked(void *unpacker, G_GNUC_UNUSED uint64_t position, char *buffer,
                             size_t size)
{
    size_t length = body_unpacker_read(unpacker, buffer, size);
    return length ? (ssize_t)length : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void free_unpacker(void *unpacker)
{
    body_unpacker_free(unpacker);
}

/* Takes the reply's body, even if it fails. */
static struct MHD_Response *response_of(struct reply *reply)
{
    GString *body = reply->body;
    reply->body = g_string_new(NULL);
    struct body_unpacker *unpacker = reply->unpacked_length ? body_unpacker_new(body) : NULL;
    struct MHD_Response *response =
        unpacker ? MHD_create_response_from_callback(reply->unpacked_length, UNPACKED_PIECE_BYTES,
                                                     read_unpacked, unpacker, free_unpacker)
                 : MHD_create_response_from_buffer_with_free_callback_cls(body->len, body->str,
                                                                          free_body, body);
    if (!response && unpacker)
        body_unpacker_free(unpacker);
    else if (!response)
        free_body(body);
    return response;
}

static void add_headers(struct MHD_Response *response, const struct reply *reply)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_headers); i++)
        MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]);
    MHD_add_response_header(response, "Content-Type", reply->media_type);
    MHD_add_response_header(response, "Cache-Control",
                            reply->immutable ? "max-age=31536000, immutable" : "no-cache");
    if (*reply->etag)
        MHD_add_response_header(response, "ETag", reply->etag);
    if (reply->modified > 0) {
        g_autoptr(GString) date = g_string_new(NULL);
        html_http_date(date, reply->modified);
        MHD_add_response_header(response, "Last-Modified", date->str);
    }
    if (reply->is_gzipped)
        MHD_add_response_header(response, "Content-Encoding", "gzip");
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
    struct MHD_Response *response = response_of(reply);
    if (!response)
        return MHD_NO;
    add_headers(response, reply);
    enum MHD_Result result = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static void write_refusal(struct reply *reply, enum http_status status, const char *reason)
{
    reply_reset(reply, status, MEDIA_TEXT);
    g_string_append_printf(reply->body, "%s\n", reason);
}

static enum MHD_Result refuse(struct exchange *exchange, enum http_status status,
                              const char *reason)
{
    write_refusal(&exchange->reply, status, reason);
    return send_reply(exchange);
}

static enum MHD_Result add_argument(void *request, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                    const char *name, const char *value)
{
    request_add_argument(request, name, value ? value : "");
    return MHD_YES;
}

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Each proxy of a chain adds its own after a comma. The caller frees it; it may be empty. */
static char *first_value_of(struct MHD_Connection *connection, const char *name)
{
    const char *values = header_of(connection, name);
    return values ? g_strstrip(g_strndup(values, strcspn(values, ","))) : g_strdup("");
}

/* Only feeds and the OpenSearch description need it; pages link from the server's root. */
static char *origin_of(struct MHD_Connection *connection)
{
    g_autofree char *forwarded = first_value_of(connection, "X-Forwarded-Host");
    g_autofree char *scheme = first_value_of(connection, "X-Forwarded-Proto");
    const char *host = *forwarded ? forwarded : header_of(connection, "Host");
    g_autofree char *safe = g_uri_escape_string(host ? host : "localhost", ":[]", FALSE);
    return g_strconcat(g_ascii_strcasecmp(scheme, "https") == 0 ? "https://" : "http://", safe,
                       NULL);
}

static struct exchange *exchange_new(struct server *server, struct MHD_Connection *connection,
                                     const char *url)
{
    struct exchange *exchange = g_new0(struct exchange, 1);
    exchange->server = server;
    exchange->connection = connection;
    exchange->client = (struct client_headers){header_of(connection, "Accept-Encoding"),
                                               header_of(connection, "If-None-Match"),
                                               header_of(connection, "If-Modified-Since")};
    request_init(&exchange->request, server->base_path, url);
    exchange->request.origin = origin_of(connection);
    exchange->request.accept = header_of(connection, "Accept");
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
    g_mutex_lock(&exchange->server->lock);
    exchange->server->waiting_bytes -= exchange->waiting_bytes;
    g_mutex_unlock(&exchange->server->lock);
    request_clear(&exchange->request);
    reply_clear(&exchange->reply);
    g_free(exchange);
}

/* Answering this early closes the connection, so only refusals do it. */
static enum MHD_Result check_head(const struct server *server, struct exchange *exchange,
                                  const char *method)
{
    if (!listener_accepts_host(server->listener, header_of(exchange->connection, "Host")))
        return refuse(exchange, HTTP_FORBIDDEN,
                      "this server listens on loopback, and answers only to localhost or a "
                      "loopback address in the Host header");
    if (!listener_accepts_user(
            server->listener,
            MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                ->connect_fd))
        return refuse(exchange, HTTP_FORBIDDEN,
                      "the index is private, so this server answers only the user who runs it; "
                      "that user can share it by giving an address with --listen");
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return refuse(exchange, HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD are allowed");
    return MHD_YES;
}

static bool is_stopping(struct server *server)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    return server->is_stopping;
}

/* Returns whether there is room to hold the reply. One alone may pass the limit. */
static bool leave_pool(struct server *server, struct exchange *exchange)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    server->slow_requests -= exchange->pool == POOL_SLOW;
    size_t bytes = exchange->reply.body->len;
    if (bytes <= SMALL_REPLY_BYTES)
        return true;
    if (server->waiting_bytes > 0 &&
        server->waiting_bytes + bytes > (size_t)server->limits.reply_megabytes << 20)
        return false;
    server->waiting_bytes += exchange->waiting_bytes = bytes;
    return true;
}

static void render(void *job, struct snapshot *snapshot)
{
    struct exchange *exchange = job;
    struct reply *reply = &exchange->reply;
    if (is_stopping(exchange->server))
        write_refusal(reply, HTTP_UNAVAILABLE, "the server is stopping");
    else
        routes_answer(&exchange->request, snapshot, reply);
    negotiate(reply, &exchange->client);
    if (!leave_pool(exchange->server, exchange))
        write_refusal(reply, HTTP_UNAVAILABLE,
                      "too many large replies are waiting for their clients; try again");
    exchange->is_answered = true;
    MHD_resume_connection(exchange->connection);
}

/* Returns NULL, or why it did not. Slow requests may take only half of the connections. */
static const char *enter_pool(struct server *server, struct exchange *exchange)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    if (server->is_stopping)
        return "the server is stopping";
    if (exchange->pool == POOL_SLOW) {
        if (2 * server->slow_requests >= (unsigned)server->limits.connections)
            return "too many slow requests are waiting; try again";
        server->slow_requests++;
    }
    MHD_suspend_connection(exchange->connection);
    workers_submit(server->pools[exchange->pool], exchange);
    return NULL;
}

static enum MHD_Result hand_to_worker(struct server *server, struct exchange *exchange)
{
    exchange->pool = routes_pool(&exchange->request);
    const char *refusal = enter_pool(server, exchange);
    return refusal ? refuse(exchange, HTTP_UNAVAILABLE, refusal) : MHD_YES;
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
                            const char *base_path, const struct server_limits *limits,
                            GError **error)
{
    struct server *server = g_new0(struct server, 1);
    server->listener = listener;
    server->base_path = base_path;
    server->limits = *limits;
    g_mutex_init(&server->lock);
    for (enum pool pool = 0; pool < POOL_COUNT; pool++)
        server->pools[pool] = workers_new(index_path, render, pool == POOL_MONITOR);

    /* clang-format off */
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | MHD_ALLOW_SUSPEND_RESUME,
        0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, listener->socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)limits->connections,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)limits->idle_seconds,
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
    g_mutex_lock(&server->lock);
    server->is_stopping = true;
    g_mutex_unlock(&server->lock);
    for (enum pool pool = 0; pool < POOL_COUNT; pool++)
        workers_free(server->pools[pool]);

    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    g_mutex_clear(&server->lock);
    g_free(server);
}
