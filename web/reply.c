#include "reply.h"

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

GString *reply_redirect(struct reply *reply)
{
    reply_reset(reply, HTTP_FOUND, MEDIA_TEXT);
    return reply->location;
}
