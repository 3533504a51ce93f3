#include "web/server/listener.h"

#include "util/permissions.h"
#include "web/server/peer.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* The host of "HOST[:PORT]", which the caller frees, or NULL. `*port` is -1 where absent. */
static char *split_authority(const char *authority, int *port)
{
    if (strpbrk(authority, "/?#@"))
        return NULL;
    g_autofree char *uri = g_strconcat("http://", authority, NULL);
    char *host = NULL;
    return g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, port, NULL) ? host : NULL;
}

static bool is_loopback(const union socket_address *address)
{
    if (address->any.sa_family == AF_INET)
        return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    const struct in6_addr *ip = &address->v6.sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(ip) ||
           (IN6_IS_ADDR_V4MAPPED(ip) && ip->s6_addr[12] == IN_LOOPBACKNET);
}

/* Returns 0, or the errno of the step that failed. */
static int bind_socket(struct listener *listener, const struct addrinfo *place)
{
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return errno;

    int on = 1;
    union socket_address bound = {0};
    socklen_t length = sizeof bound;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(fd, place->ai_addr, place->ai_addrlen) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, &bound.any, &length) != 0) {
        int reason = errno;
        close(fd);
        return reason;
    }
    listener->socket = fd;
    listener->port = ntohs(bound.any.sa_family == AF_INET ? bound.v4.sin_port : bound.v6.sin6_port);
    listener->is_loopback = is_loopback(&bound);
    return 0;
}

bool listener_open(struct listener *listener, const char *address, GError **error)
{
    int port = -1;
    g_autofree char *host = split_authority(address, &port);
    if (!host || !*host || port < 0)
        return fail(error, ERROR_INVALID,
                    "cannot listen on '%s': give HOST:PORT, such as 127.0.0.1:8080 or [::1]:8080",
                    address);

    g_autofree char *service = g_strdup_printf("%d", port);
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places = NULL;
    int reason = getaddrinfo(host, service, &wanted, &places);
    if (reason != 0)
        return fail(error, ERROR_FAILED, "cannot listen on %s: %s", address, gai_strerror(reason));

    /* A name may list an address of a family that this machine lacks. */
    for (const struct addrinfo *place = places; place; place = place->ai_next) {
        reason = bind_socket(listener, place);
        if (reason != EAFNOSUPPORT && reason != EADDRNOTAVAIL)
            break;
    }
    freeaddrinfo(places);
    if (reason != 0)
        return fail(error, ERROR_FAILED, "cannot listen on %s: %s; choose another with --listen",
                    address, g_strerror(reason));
    listener->host = g_steal_pointer(&host);
    return true;
}

void listener_clear(struct listener *listener)
{
    g_free(listener->host);
}

char *listener_url(const struct listener *listener, const char *path)
{
    return g_uri_join(G_URI_FLAGS_NONE, "http", NULL, listener->host, listener->port, path, NULL,
                      NULL);
}

static bool is_loopback_literal(const char *host)
{
    union socket_address address = {0};
    if (inet_pton(AF_INET, host, &address.v4.sin_addr) == 1)
        address.any.sa_family = AF_INET;
    else if (inet_pton(AF_INET6, host, &address.v6.sin6_addr) == 1)
        address.any.sa_family = AF_INET6;
    else
        return false;
    return is_loopback(&address);
}

bool listener_accepts_host(const struct listener *listener, const char *host_header)
{
    /* A browser always sends one; an HTTP/1.0 health check may not. */
    if (!listener->is_loopback || !host_header)
        return true;
    int port = -1;
    g_autofree char *host = split_authority(host_header, &port);
    return host && (g_ascii_strcasecmp(host, "localhost") == 0 ||
                    g_ascii_strcasecmp(host, listener->host) == 0 || is_loopback_literal(host));
}

bool listener_accepts_user(const struct listener *listener, int connection)
{
    /* Asked each time, since a run or a chmod may make the index private. */
    return !listener->guarded_index || peer_is_own_user(connection) ||
           readers_of_path(listener->guarded_index, NULL).class == READERS_ALL;
}
