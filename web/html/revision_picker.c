#include "web/html/revision_picker.h"

#include "web/http/html.h"
#include "web/http/url.h"

enum { ROWS_MAX = 14 };

bool revision_picker_keeps(const char *argument)
{
    static const char *const dropped[] = {"rev", "from_rev", "from_line", "r",
                                          "id",  "mo",       "start",     NULL};
    return !g_strv_contains(dropped, argument);
}

/* Newest first. */
static void write_options(GString *out, const revision_vector *revisions,
                          const struct indexed_revision *chosen)
{
    for (size_t i = revisions->items ? revisions->count : 0; i-- > 0;) {
        html_markup(out, &revisions->items[i] == chosen ? "<option selected>" : "<option>");
        html_text(out, slice_of(revisions->items[i].name));
        html_markup(out, "</option>");
    }
}

static void write_summary(GString *out, const char *name, const struct indexed_revision *picked)
{
    html_markup(out, name ? "<details id=\"revision\" class=\"used\"" : "<details id=\"revision\"");
    if (picked) {
        html_markup(out, " data-commit=\"");
        html_attribute(out, slice_of(picked->commit));
        html_markup(out, "\"");
    }
    html_markup(out, "><summary data-key=\"v\" title=\"Choose a revision\">");
    html_text(out, slice_of(picked ? picked->name : name ? name : "Work tree"));
    html_markup(out, "</summary>\n");
}

static const revision_vector *known_revisions(const struct request *request)
{
    return request->snapshot ? snapshot_revisions(request->snapshot, NULL) : NULL;
}

/* A failure's page has no snapshot, but must still lead back to the work tree. */
bool revision_picker_is_shown(const struct request *request)
{
    const revision_vector *known = known_revisions(request);
    return ((known && known->count) || request_argument(request, "rev")) && request->url_path &&
           g_str_has_prefix(request->url_path, request->base_path);
}

void revision_picker_write(GString *out, const struct request *request)
{
    if (!revision_picker_is_shown(request))
        return;
    static const revision_vector none;
    const revision_vector *known = known_revisions(request);
    const revision_vector *revisions = known ? known : &none;
    const struct indexed_revision *picked = known ? snapshot_revision(request->snapshot) : NULL;
    write_summary(out, request_argument(request, "rev"), picked);
    html_markup(out, "<form action=\"");
    url_path(out, request, "/switch", slice_of(request->url_path + strlen(request->base_path)));
    html_markup(out, "\">");
    for (guint i = 0; i < request->given->len; i += 2)
        if (revision_picker_keeps(request->given->pdata[i]))
            html_hidden_input(out, request->given->pdata[i], request->given->pdata[i + 1]);
    if (picked)
        html_hidden_input(out, "from_rev", picked->name);
    g_string_append_printf(out,
                           "<select name=\"rev\" aria-label=\"Revision\" size=\"%zu\">"
                           "<option value=\"\"%s>Work tree</option>",
                           CLAMP(revisions->count + 1, 2, ROWS_MAX), picked ? "" : " selected");
    write_options(out, revisions, picked);
    html_markup(out, "</select><button>Show</button></form></details>\n");
}
