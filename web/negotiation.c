#include "negotiation.h"

#include "base/hash.h"

#include <inttypes.h>
#include <time.h>
#include <zlib.h>

/* Markup repeats itself so much that the quickest level saves most of it. */
enum { SMALLEST_GZIPPED = 1024, GZIP_LEVEL = 1, GZIP_WRAPPER = 16, DEFAULT_MEMORY_LEVEL = 8 };

static bool is_unchanged_since(const struct reply *reply, const char *date)
{
    struct tm parts = {0};
    return reply->modified > 0 && strptime(date, "%a, %d %b %Y %T GMT", &parts) &&
           reply->modified <= timegm(&parts);
}

static bool client_has(const struct reply *reply, const struct client_headers *client)
{
    if (client->if_none_match)
        return strcmp(client->if_none_match, "*") == 0 ||
               strstr(client->if_none_match, reply->etag + strlen("W/"));
    return client->if_modified_since && is_unchanged_since(reply, client->if_modified_since);
}

static bool accepts_gzip(const char *header)
{
    g_auto(GStrv) codings = g_strsplit(header ? header : "", ",", 0);
    for (char **coding = codings; *coding; coding++) {
        const char *name = g_strstrip(*coding), *weight = strchr(name, '=');
        if (strcspn(name, "; \t") == strlen("gzip") && g_ascii_strncasecmp(name, "gzip", 4) == 0)
            return !weight || g_ascii_strtod(weight + 1, NULL) > 0;
    }
    return false;
}

static void gzip_body(struct reply *reply)
{
    z_stream stream = {.next_in = (Bytef *)reply->body->str, .avail_in = (uInt)reply->body->len};
    if (deflateInit2(&stream, GZIP_LEVEL, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER,
                     DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    g_autofree Bytef *packed = g_malloc(stream.avail_out);
    stream.next_out = packed;
    if (deflate(&stream, Z_FINISH) == Z_STREAM_END) {
        g_string_free(reply->body, TRUE);
        reply->body = g_string_new_len((const char *)packed, (gssize)stream.total_out);
        reply->is_gzipped = true;
    }
    deflateEnd(&stream);
}

void negotiate(struct reply *reply, const struct client_headers *client)
{
    if (reply->status == HTTP_OK) {
        /* Weak, since it stands for the gzipped form too. */
        g_snprintf(reply->etag, sizeof reply->etag, "W/\"%016" PRIx64 "\"",
                   (uint64_t)XXH3_64bits(reply->body->str, reply->body->len));
        if (client_has(reply, client)) {
            reply->status = HTTP_NOT_MODIFIED;
            g_string_free(reply->body, TRUE);
            reply->body = g_string_new(NULL);
        }
    }
    if (reply->body->len >= SMALLEST_GZIPPED && reply->body->len <= G_MAXINT &&
        accepts_gzip(client->accept_encoding))
        gzip_body(reply);
}
