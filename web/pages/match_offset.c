#include "web/pages/pages.h"

#include "util/utf16.h"
#include "web/html/history/commits.h"
#include "web/html/history/revision_choice.h"
#include "web/http/url.h"

bool match_offset_is_given(const struct request *request)
{
    return request_number(request, "mo", 0, NONE) != NONE && !request_argument(request, "fi");
}

/* The offset counts UTF-16 units after any BOM. 0 if the file ends before it. */
static uint32_t line_of(struct source *source, size_t units)
{
    struct slice text = source_text(source);
    if (text.length == 0)
        return 0;
    size_t start = source_line(source, 1).offset;
    size_t offset =
        start + utf16_offset((struct slice){text.data + start, text.length - start}, units);
    return offset < text.length ? source_line_at(source, (uint32_t)offset).number : 0;
}

bool page_match_offset(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(Revision) revision = NULL;
    if (!revision_choice_load(request, &revision, error))
        return false;
    GString *target = reply_redirect(reply);
    commit_url(target, request, "/xref/", request->path, revision ? revision->commit->id : NULL);
    if (request_is_true(request, "a"))
        url_add(target, "a", "true");
    uint32_t line = line_of(request->source, request_number(request, "mo", 0, 0));
    url_end(target, request);
    if (line)
        g_string_append_printf(target, "#%u", line);
    return source_check(request->source, error);
}
