/* /switch/PAGE: leads from a page of the revision `from_rev` to the same in `rev`. */
#include "query/files/counterpart.h"
#include "web/html/entity_links.h"
#include "web/html/revision_picker.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

#define FILE_ROUTE "xref/"

/* An offset means nothing in another text. */
static bool carry_symbol(GString *target, const struct request *request, struct snapshot *from,
                         GError **error)
{
    struct request earlier = *request;
    earlier.snapshot = from;
    struct location place, found = {0};
    if (!entity_read_place(&earlier, request_argument(request, "name"), &place, error) ||
        (place.path && !counterpart_of_symbol(from, place, request->snapshot, &found, error)))
        return false;
    entity_url_place(target, found);
    return true;
}

static bool write_target(GString *target, const struct request *request, struct snapshot *from,
                         GError **error)
{
    struct location found = {.path = request->path};
    bool is_file = g_str_has_prefix(request->path, FILE_ROUTE);
    if (is_file) {
        struct location place = {request->path + strlen(FILE_ROUTE),
                                 .line = request_number(request, "from_line", 1, 0)};
        if (!counterpart_of_line(from, place, request->snapshot, &found, error))
            return false;
    }
    url_path(target, request, is_file ? "/" FILE_ROUTE : "/", slice_of(found.path));
    for (guint i = 0; i < request->given->len; i += 2) {
        const char *name = request->given->pdata[i];
        if (revision_picker_keeps(name) && strcmp(name, "at") != 0)
            url_add(target, name, request->given->pdata[i + 1]);
    }
    if (!carry_symbol(target, request, from, error))
        return false;
    url_end(target, request);
    if (found.line)
        g_string_append_printf(target, "#%u", found.line);
    return true;
}

bool page_switch(const struct request *request, struct reply *reply, GError **error)
{
    /* A target that starts with two slashes would name another host. */
    if (*request->path && !g_ascii_isalpha(*request->path))
        return fail(error, ERROR_NOT_FOUND, "there is no page at /%s", request->path);
    /* One that has been dropped meanwhile is taken for the work tree. */
    const char *name = request_argument(request, "from_rev");
    struct snapshot *from = snapshot_open_revision(
        request->snapshot, name ? snapshot_find_revision(request->snapshot, name, NULL) : NULL,
        error);
    bool ok = from && write_target(reply_redirect(reply), request, from, error);
    snapshot_free(from);
    return ok;
}
