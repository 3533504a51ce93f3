/* The listening socket, and which Host headers and users may come through it. */
#ifndef SEXTANT_WEB_SERVER_LISTENER_H
#define SEXTANT_WEB_SERVER_LISTENER_H

#include "util/error.h"

struct listener {
    int socket; /* whoever serves on it closes it */
    char *host; /* as it was given, without brackets */
    int port;   /* the real one, where 0 was given */
    bool is_loopback;
    /* On an address that nobody chose: the index, which is served only to our own user while it is
     * private. Borrowed; else NULL. */
    const char *guarded_index;
};

/* `address` is HOST:PORT or [IPV6]:PORT. After success, the caller calls listener_clear. */
bool listener_open(struct listener *listener, const char *address, GError **error);
void listener_clear(struct listener *listener);

/* "http://HOST:PORT" and then `path`. The caller frees it. */
char *listener_url(const struct listener *listener, const char *path);

/* On loopback, only names of this machine pass: any other is how a foreign page would read the
 * source, by pointing its own name at 127.0.0.1. The port is free, for tunnels. */
bool listener_accepts_host(const struct listener *listener, const char *host_header);

/* Whether the client at the other end of the socket `connection` may be answered. */
bool listener_accepts_user(const struct listener *listener, int connection);

#endif
