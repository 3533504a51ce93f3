#include "form.h"

#include "html.h"
#include "project_choice.h"
#include "url.h"

static const struct {
    const char *label, *explanation;
} field_texts[SEARCH_FIELD_COUNT] = {
    [SEARCH_DEFS] = {"Definition",
                     "Where a name is defined: <code>main</code>, <code>Parser::next</code>"},
    [SEARCH_REFS] = {"Symbol", "Everywhere that a name occurs in code"},
    [SEARCH_PATH] = {"Path", "Part of a path, or a glob: <code>net/</code>, <code>*.h</code>"},
};

static const char *const unsupported_fields[] = {"full", "hist", "type"};

bool form_read(const struct request *request, struct search_request *search, GError **error)
{
    *search = (struct search_request){.projects = project_choice_read(request)};
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        search->fields[field] = request_argument(request, search_field_name(field));

    for (size_t i = 0; i < G_N_ELEMENTS(unsupported_fields); i++) {
        if (request_argument(request, unsupported_fields[i]))
            return fail(error, ERROR_INVALID, "cannot search by '%s': use defs, refs or path",
                        unsupported_fields[i]);
    }
    return true;
}

bool form_has_name(const struct search_request *search)
{
    return search->fields[SEARCH_DEFS] || search->fields[SEARCH_REFS];
}

bool form_is_empty(const struct search_request *search)
{
    return !form_has_name(search) && !search->fields[SEARCH_PATH];
}

char *form_describe(const struct search_request *search)
{
    GString *words = g_string_new(NULL);
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++) {
        if (search->fields[field])
            g_string_append_printf(words, "%s%s:%s", words->len ? " " : "",
                                   search_field_name(field), search->fields[field]);
    }
    for (const char *const *project = search->projects; project && *project; project++)
        g_string_append_printf(words, " project:%s", *project);
    return g_string_free(words, FALSE);
}

static void write_field(GString *out, const struct request *request, enum search_field field,
                        enum form_style style)
{
    const char *name = search_field_name(field);
    const char *value = request_argument(request, name);

    g_string_append_printf(out, "<label><span>%s</span><input name=\"%s\" value=\"",
                           field_texts[field].label, name);
    html_attribute(out, slice_of(value ? value : ""));
    html_markup(out, "\" spellcheck=\"false\" autocapitalize=\"off\"");
    html_markup(out, style == FORM_EXPLAINED && field == SEARCH_DEFS ? " autofocus>" : ">");
    if (style == FORM_EXPLAINED)
        g_string_append_printf(out, "<small>%s</small>", field_texts[field].explanation);
    html_markup(out, "</label>\n");
}

void form_write(GString *out, const struct request *request, enum form_style style)
{
    g_string_append_printf(out, "<form class=\"%s\" role=\"search\" action=\"",
                           style == FORM_EXPLAINED ? "explained" : "compact");
    url_route(out, request, "/search");
    html_markup(out, "\">\n");
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        write_field(out, request, field, style);
    project_choice_write(out, request, style == FORM_EXPLAINED);
    html_markup(out, "<button>Search</button>\n</form>\n");
}
