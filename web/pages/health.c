#include "web/http/health.h"
#include "web/pages/pages.h"

bool page_health(const struct request *request, struct reply *reply, GError **error)
{
    if (!health_check(request->snapshot, error))
        return false;
    reply->media_type = MEDIA_TEXT;
    g_string_append(reply->body, "ok\n");
    return true;
}

void page_health_failure(G_GNUC_UNUSED const struct request *request, struct reply *reply,
                         const GError *error)
{
    reply_reset(reply, HTTP_UNAVAILABLE, MEDIA_TEXT);
    g_string_append_printf(reply->body, "%s\n", error->message);
}
