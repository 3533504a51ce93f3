#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

/* Lets a browser search from its address bar. */
bool page_opensearch(const struct request *request, struct reply *reply,
                     G_GNUC_UNUSED GError **error)
{
    GString *out = reply->body;
    reply->media_type = "application/opensearchdescription+xml; charset=utf-8";
    html_markup(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<OpenSearchDescription xmlns=\"http://a9.com/-/spec/opensearch/1.1/\">\n"
                     "<ShortName>Sextant</ShortName>\n"
                     "<Description>Search the source code</Description>\n"
                     "<InputEncoding>UTF-8</InputEncoding>\n"
                     "<Url type=\"text/html\" template=\"");
    html_attribute(out, slice_of(request->origin));
    url_route(out, request, "/search?");
    for (guint i = 0; i < request->projects->len; i++) {
        html_markup(out, "project=");
        html_url_argument(out, slice_of(request->projects->pdata[i]));
        html_markup(out, "&amp;");
    }
    html_markup(out, "full={searchTerms}\"/>\n</OpenSearchDescription>\n");
    return true;
}
