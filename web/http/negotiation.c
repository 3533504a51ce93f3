#include "web/http/negotiation.h"

#include "util/hash.h"

#include <inttypes.h>
#include <time.h>

enum { SMALLEST_GZIPPED = 1024 };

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

/* Returns the length of the text. */
static size_t gzip_body(struct reply *reply)
{
    size_t length;
    reply_pack(reply);
    g_string_free(reply->body, TRUE);
    reply->body = body_packer_finish(g_steal_pointer(&reply->packer), &length);
    return length;
}

void negotiate(struct reply *reply, const struct client_headers *client)
{
    size_t unpacked_length = reply->packer ? gzip_body(reply) : 0;
    if (reply->status == HTTP_OK) {
        /* Weak, since it stands for the gzipped form too. */
        g_snprintf(reply->etag, sizeof reply->etag, "W/\"%016" PRIx64 "\"",
                   (uint64_t)XXH3_64bits(reply->body->str, reply->body->len));
        if (client_has(reply, client)) {
            reply->status = HTTP_NOT_MODIFIED;
            g_string_free(reply->body, TRUE);
            reply->body = g_string_new(NULL);
            return;
        }
    }
    reply->is_gzipped = accepts_gzip(client->accept_encoding) &&
                        (unpacked_length || reply->body->len >= SMALLEST_GZIPPED);
    if (!reply->is_gzipped)
        reply->unpacked_length = unpacked_length;
    else if (!unpacked_length)
        gzip_body(reply);
}
