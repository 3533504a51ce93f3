/* A whole answer, held in memory, so that the index is let go before a socket is written to. A long
 * one is held compressed. */
#ifndef SEXTANT_WEB_HTTP_REPLY_H
#define SEXTANT_WEB_HTTP_REPLY_H

#include "web/http/packed_body.h"

#include <glib.h>
#include <stdbool.h>

enum http_status {
    HTTP_OK = 200,
    HTTP_FOUND = 302,
    HTTP_NOT_MODIFIED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_SERVER_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
};

#define MEDIA_HTML "text/html; charset=utf-8"
#define MEDIA_BYTES "application/octet-stream"
#define MEDIA_TEXT "text/plain; charset=utf-8"

struct reply {
    enum http_status status;
    const char *media_type; /* static */
    bool immutable;         /* its URL never gives anything else */
    int64_t modified;       /* seconds since the epoch; 0 for what has no date */
    bool is_gzipped;
    size_t unpacked_length;     /* unless 0, the body is gzip that is to be sent as so much text */
    struct body_packer *packer; /* has what came before `body`; NULL if nothing did */
    char etag[sizeof "W/\"0123456789abcdef\""]; /* sent unless empty */
    GString *body;
    GString *location, *disposition; /* headers, sent unless empty */
};

/* An empty HTML page with status 200. */
void reply_init(struct reply *reply);
void reply_clear(struct reply *reply);

/* Drops whatever was written, and starts again. */
void reply_reset(struct reply *reply, enum http_status status, const char *media_type);

/* Move the body to the packer: the first always, the second if it has grown long. */
void reply_pack(struct reply *reply);
void reply_pack_if_long(struct reply *reply);

/* Makes the reply a redirect, and lends the buffer to write its target into. */
GString *reply_redirect(struct reply *reply);

#endif
