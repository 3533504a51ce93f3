/* Who is at the other end of a connection within this machine. */
#ifndef SEXTANT_WEB_SERVER_PEER_H
#define SEXTANT_WEB_SERVER_PEER_H

#include <stdbool.h>

/* Whether the running user opened the other end of the TCP `connection`, over IPv4. False if the
 * kernel does not say. */
bool peer_is_own_user(int connection);

#endif
