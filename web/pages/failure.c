#include "git/git.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/pages/pages.h"

struct failure {
    enum http_status status;
    const char *title;
    const char *advice; /* markup */
};

static const struct failure history_failures[] = {
    [HISTORY_ABSENT] = {HTTP_NOT_FOUND, "No history",
                        "History ends at the commit that was checked out when "
                        "<code>sextant index</code> last ran."},
    [HISTORY_REFUSED] = {HTTP_UNAVAILABLE, "History cannot be read",
                         "Git runs as the server's user, on the indexed work tree."},
    [HISTORY_WITHHELD] = {HTTP_NOT_FOUND, "Text withheld",
                          "History shows no text of a path that the index leaves out."},
    [HISTORY_LIMIT] = {HTTP_UNAVAILABLE, "History took too much",
                       "<code>git commit-graph write --reachable --changed-paths</code> makes a "
                       "large repository much quicker."},
};

static struct failure failure_of(const GError *error)
{
    if (error->domain == HISTORY_ERROR)
        return history_failures[error->code];
    switch (error->domain == SEXTANT_ERROR ? error->code : ERROR_FAILED) {
    case ERROR_INVALID:
        return (struct failure){HTTP_BAD_REQUEST, "Bad request", "Try the form above."};
    case ERROR_NOT_FOUND:
        return (struct failure){HTTP_NOT_FOUND, "Not found",
                                "If a file has moved, search for its name under Path."};
    case ERROR_NO_INDEX:
        return (struct failure){HTTP_UNAVAILABLE, "No index yet",
                                "Reload this page once <code>sextant index</code> has finished."};
    case ERROR_CORRUPT:
    case ERROR_FOREIGN:
        return (struct failure){HTTP_UNAVAILABLE, "The index cannot be read",
                                "The server needs no restart once the index is rebuilt."};
    case ERROR_IMPORTS:
        return (struct failure){HTTP_UNAVAILABLE, "The imports cannot be read",
                                "Source and search still work without them."};
    default:
        return (struct failure){HTTP_SERVER_ERROR, "The request failed",
                                "If this lasts, tell whoever runs the server."};
    }
}

enum http_status page_failure_status(const GError *error)
{
    return failure_of(error).status;
}

void page_failure(const struct request *request, struct reply *reply, const GError *error)
{
    struct failure failure = failure_of(error);
    reply_reset(reply, failure.status, MEDIA_HTML);

    GString *out = reply->body;
    layout_begin(out, request, "failure", failure.title);
    g_string_append_printf(out, "<section class=\"notice\">\n<h1>%s</h1>\n<p class=\"message%s\">",
                           failure.title, g_ascii_islower(*error->message) ? " sentence" : "");
    html_text(out, slice_of(error->message));
    g_string_append_printf(out, "</p>\n<p class=\"hint\">%s</p>\n", failure.advice);
    /* Nearly every bookmark from OpenGrok names a revision. */
    if (request->path && *request->path && request_argument(request, "r") &&
        !g_error_matches(error, SEXTANT_ERROR, ERROR_NOT_FOUND)) {
        html_markup(out, "<p class=\"current\">");
        layout_path_link(out, request, "/xref/", "Show the file as it is indexed");
        html_markup(out, "</p>\n");
    }
    html_markup(out, "</section>\n");
    layout_end(out);
}
