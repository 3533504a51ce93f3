/* HTTP, and the only place that knows libmicrohttpd. One thread moves the bytes of all
 * connections; a connection sleeps while a worker renders its page. */
#ifndef SEXTANT_WEB_SERVER_SERVER_H
#define SEXTANT_WEB_SERVER_SERVER_H

#include "web/server/listener.h"

struct server_limits {
    unsigned connections;
    unsigned idle_seconds;
    unsigned reply_megabytes; /* of large replies that wait for their clients */
};

struct server;

/* Takes the listener's socket. The arguments must outlive the result, which the caller owns. */
struct server *server_start(const struct listener *listener, const char *index_path,
                            const char *base_path, const struct server_limits *limits,
                            GError **error);

/* Waits for the pages being rendered, closes all connections, and frees the server. */
void server_stop(struct server *server);

#endif
