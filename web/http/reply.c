#include "web/http/reply.h"

enum { LONG_BODY_BYTES = 4 << 20 };

void reply_init(struct reply *reply)
{
    *reply = (struct reply){
        .status = HTTP_OK,
        .media_type = MEDIA_HTML,
        .body = g_string_new(NULL),
        .location = g_string_new(NULL),
        .disposition = g_string_new(NULL),
    };
}

void reply_clear(struct reply *reply)
{
    if (reply->packer)
        g_string_free(body_packer_finish(reply->packer, &(size_t){0}), TRUE);
    g_string_free(reply->body, TRUE);
    g_string_free(reply->location, TRUE);
    g_string_free(reply->disposition, TRUE);
}

void reply_reset(struct reply *reply, enum http_status status, const char *media_type)
{
    reply_clear(reply);
    reply_init(reply);
    reply->status = status;
    reply->media_type = media_type;
}

void reply_pack_if_long(struct reply *reply)
{
    if (reply->body->len > LONG_BODY_BYTES)
        reply_pack(reply);
}

void reply_pack(struct reply *reply)
{
    if (!reply->packer)
        reply->packer = body_packer_new();
    body_packer_add(reply->packer, slice_of_string(reply->body));
    g_string_truncate(reply->body, 0);
}

GString *reply_redirect(struct reply *reply)
{
    reply_reset(reply, HTTP_FOUND, MEDIA_TEXT);
    return reply->location;
}
