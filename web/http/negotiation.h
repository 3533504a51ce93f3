/* Sends a client less where it can: nothing if it has the reply already, else gzip. */
#ifndef SEXTANT_WEB_HTTP_NEGOTIATION_H
#define SEXTANT_WEB_HTTP_NEGOTIATION_H

#include "web/http/reply.h"

/* A request's headers; NULL where absent. */
struct client_headers {
    const char *accept_encoding, *if_none_match, *if_modified_since;
};

/* Gives a successful reply its ETag, and may turn it into a 304 or compress it. */
void negotiate(struct reply *reply, const struct client_headers *client);

#endif
