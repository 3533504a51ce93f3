#include "web/html/assumed.h"

#include "preproc/conditions.h"
#include "preproc/included_if.h"
#include "preproc/target.h"
#include "web/http/html.h"

enum { CONDITION_BYTES_SHOWN = 160 };

typedef void argument_writer(GString *out, const char *name, const char *value);

static void write_in_url(GString *out, const char *name, const char *value)
{
    html_url_argument(out, slice_of(name));
    html_markup(out, "=");
    html_url_argument(out, slice_of(value));
    html_markup(out, "&amp;");
}

static void write_other_arguments(GString *out, const struct request *request,
                                  argument_writer *write)
{
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(request->arguments), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const char *value = request_argument(request, name->data);
        if (value && strcmp(name->data, "assume") != 0 && strcmp(name->data, "start") != 0)
            write(out, name->data, value);
    }
    for (guint i = 0; i < request->projects->len; i++)
        write(out, "project", request->projects->pdata[i]);
}

static void write_link(GString *out, const struct request *request, const char *assumed,
                       const char *label)
{
    html_markup(out, "<a href=\"?");
    write_other_arguments(out, request, write_in_url);
    html_markup(out, "assume=");
    html_url_argument(out, slice_of(assumed));
    html_markup(out, "\">");
    html_text(out, slice_of(label));
    html_markup(out, "</a> ");
}

void assumed_write_choice(GString *out, const struct request *request)
{
    const char *assumed = request_argument(request, "assume");
    if (!request->snapshot && !assumed)
        return;
    html_markup(out, assumed ? "<details id=\"assume\" class=\"used\"><summary>Assuming <code>"
                             : "<details id=\"assume\"><summary>Assume");
    html_text(out, slice_of(assumed ? assumed : ""));
    html_markup(out, assumed ? "</code></summary>\n<form>" : "</summary>\n<form>");
    write_other_arguments(out, request, html_hidden_input);
    html_markup(out, "<label>Macros <input name=\"assume\" placeholder=\"X64, !IA32, LEVEL=2\" "
                     "spellcheck=\"false\" autocapitalize=\"off\" value=\"");
    html_attribute(out, slice_of(assumed ? assumed : ""));
    html_markup(out, "\"></label><button>Apply</button>\n<p>");
    /* If the index cannot be read, the page's own question says so. */
    g_auto(GStrv) sets = request->snapshot ? target_named_sets(request->snapshot, NULL) : NULL;
    for (char **set = sets; set && *set; set++) {
        g_autofree char *item = g_strconcat("@", *set, NULL);
        write_link(out, request, item, item);
    }
    if (assumed)
        write_link(out, request, "", "Assume nothing");
    html_markup(out, "</p><p class=\"hint\">What #if then rules out is dimmed in files, and left "
                     "out of results.</p></form></details>\n");
}

void assumed_write_left_out(GString *out, const struct request *request, size_t count,
                            bool is_exact, bool is_unsettled)
{
    if (count) {
        html_markup(out, is_exact ? "<p class=\"note\" id=\"left-out\">"
                                  : "<p class=\"note\" id=\"left-out\">At least ");
        html_count(out, count);
        html_markup(out, " left out by the assumptions. ");
        write_link(out, request, "", "Show all");
        html_markup(out, "</p>\n");
    }
    if (is_unsettled)
        html_markup(out, "<p class=\"note\">The search for includers stopped at its limit, so "
                         "some headers stay in.</p>\n");
}

static void write_condition(GString *out, const char *lead, const char *text)
{
    size_t length = strlen(text);
    if (length == 0)
        return;
    html_markup(out, " <span class=\"when\"");
    if (length > CONDITION_BYTES_SHOWN) {
        html_markup(out, " title=\"");
        html_attribute(out, slice_of(text));
        html_markup(out, "\"");
    }
    /* The innermost come last, and say most. */
    html_markup(out, ">");
    html_markup(out, lead);
    html_markup(out, length > CONDITION_BYTES_SHOWN ? " …" : " ");
    html_text(out, slice_of(text + length - MIN(length, CONDITION_BYTES_SHOWN)));
    html_markup(out, "</span>");
}

void assumed_write_conditions(GString *out, const struct request *request, const struct hit *hit)
{
    g_autofree char *text = source_condition_text(request->source, hit->offset);
    write_condition(out, "#if", text);
    write_condition(out, "included if", source_included_if(request->source, hit));
}
