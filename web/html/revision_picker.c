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

void revision_picker_write_options(GString *out, const revision_vector *revisions,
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

void revision_picker_write(GString *out, const struct request *request)
{
    /* A failure's page has no snapshot, but must still lead back to the work tree. */
    static const revision_vector none;
    const revision_vector *known =
        request->snapshot ? snapshot_revisions(request->snapshot, NULL) : NULL;
    const revision_vector *revisions = known ? known : &none;
    const char *name = request_argument(request, "rev");
    if ((!revisions->count && !name) || !request->url_path ||
        !g_str_has_prefix(request->url_path, request->base_path))
        return;
    const struct indexed_revision *picked = known ? snapshot_revision(request->snapshot) : NULL;
    write_summary(out, name, picked);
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
    revision_picker_write_options(out, revisions, picked);
    html_markup(out, "</select><button>Show</button></form></details>\n");
}
