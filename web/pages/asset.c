#include "util/path.h"
#include "web/http/assets.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

bool page_asset(const struct request *request, struct reply *reply, GError **error)
{
    g_autofree char *current = g_strconcat(assets_version, "/", NULL);
    for (const struct asset *asset = assets; asset->name; asset++) {
        if (strcmp(asset->name, path_name(request->path)) != 0)
            continue;
        reply->media_type = asset->media_type;
        reply->immutable = g_str_has_prefix(request->path, current);
        g_string_append_len(reply->body, (const char *)asset->bytes, (gssize)asset->length);
        return true;
    }
    return fail(error, ERROR_NOT_FOUND, "there is no page at %s", request->url_path);
}

/* Browsers ask for it on a raw file, which cannot name an icon. */
bool page_favicon(const struct request *request, struct reply *reply, G_GNUC_UNUSED GError **error)
{
    url_route(reply_redirect(reply), request, "/static/icon.svg");
    return true;
}
