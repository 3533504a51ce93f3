#include "web/html/project_choice.h"

#include "snapshot/narrowing.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* NULL for none. If the index cannot be read, the page's own question says so. */
static char **projects_of(const struct request *request)
{
    char **projects = request->snapshot ? snapshot_projects(request->snapshot, NULL) : NULL;
    if (projects && !*projects)
        g_clear_pointer(&projects, g_strfreev);
    return projects;
}

const char *const *project_choice_read(const struct request *request)
{
    if (request->projects->len == 0 || request_is_true(request, "searchall") ||
        request_argument(request, "group"))
        return NULL;
    g_auto(GStrv) projects = projects_of(request);
    return projects ? (const char *const *)request->projects->pdata : NULL;
}

char *project_choice_of_path(const struct request *request)
{
    const char *slash = strchr(request->path, '/');
    g_auto(GStrv) projects = slash ? projects_of(request) : NULL;
    return projects ? g_strndup(request->path, (size_t)(slash - request->path)) : NULL;
}

void project_choice_write_links(GString *out, const struct request *request)
{
    g_auto(GStrv) projects = projects_of(request);
    if (!projects)
        return;
    html_markup(out, "<nav class=\"folders\" aria-label=\"Projects\">Browse\n");
    for (char **project = projects; *project; project++) {
        html_markup(out, "<a href=\"");
        url_path(out, request, "/xref/", slice_of(*project));
        html_markup(out, "/");
        link_finish(out, request, slice_of(*project), "\n");
    }
    html_markup(out, "</nav>\n");
}

static bool is_chosen(const char *const *choices, const char *project)
{
    for (; choices && *choices; choices++) {
        g_auto(GStrv) names = g_strsplit(*choices, ",", -1);
        if (strcmp(*choices, project) == 0 || g_strv_contains((const char *const *)names, project))
            return true;
    }
    return false;
}

void project_choice_write(GString *out, const struct request *request, bool is_open)
{
    g_auto(GStrv) projects = projects_of(request);
    if (!projects)
        return;
    const char *const *choices = project_choice_read(request);
    if (is_open)
        html_markup(out, "<div class=\"projects\" role=\"group\" aria-label=\"Projects\">"
                         "<span>Projects</span><div>\n");
    else
        g_string_append_printf(out, "<details class=\"projects\"><summary>%s</summary><div>\n",
                               choices ? "Chosen projects" : "All projects");
    for (char **project = projects; *project; project++) {
        html_markup(out, "<label><input type=\"checkbox\" name=\"project\" value=\"");
        html_attribute(out, slice_of(*project));
        html_markup(out, is_chosen(choices, *project) ? "\" checked>" : "\">");
        html_text(out, slice_of(*project));
        html_markup(out, "</label>\n");
    }
    html_markup(out, is_open ? "</div><small>With none chosen, all are searched</small></div>\n"
                             : "</div></details>\n");
}
