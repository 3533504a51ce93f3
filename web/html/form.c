#include "web/html/form.h"

#include "web/html/measured.h"
#include "web/html/pager.h"
#include "web/html/project_choice.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* The bar shows the fields before this one, and those that hold text. It folds the others away. */
enum { FIRST_FOLDED = SEARCH_TEXT };

static const struct {
    const char *label, *explanation;
} field_texts[SEARCH_FIELD_COUNT] = {
    [SEARCH_FULL] = {"Full search", "Words and phrases: <code>\"out of memory\" in:string "
                                    "-path:test</code>, <code>alloc* OR free</code>"},
    [SEARCH_DEFS] = {"Definition",
                     "Where a name is defined: <code>main</code>, <code>Parser::next</code>"},
    [SEARCH_REFS] = {"Symbol", "Everywhere that a name occurs in code"},
    [SEARCH_PATH] = {"Path", "Part of a path, or a glob: <code>net/</code>, <code>*.h</code>"},
    [SEARCH_TEXT] = {"Literal", "Text just as it is typed: <code>-&gt;next = a[i]</code>"},
    [SEARCH_REGEX] = {"Regex", "Part of a line: <code>lock\\(&amp;\\w+-&gt;</code>"},
    [SEARCH_HIST] = {"History", "Words in the messages of a file's commits"},
    [SEARCH_TYPE] = {"Type", "<code>c</code>, <code>cxx</code>, <code>plain</code>, …"},
};

static const char *const case_values[] = {
    [CASE_DEFAULT] = "", [CASE_EXACT] = "yes", [CASE_IGNORED] = "no"};
static const char *const case_labels[] = {
    [CASE_DEFAULT] = "Match in names", [CASE_EXACT] = "Match", [CASE_IGNORED] = "Ignore"};

struct search_request form_read(const struct request *request)
{
    struct search_request search = {.projects = project_choice_read(request),
                                    .covered = request_argument(request, "covered"),
                                    .assumed = (const char *const *)request->assumed,
                                    .time_limit_ms = FORM_TIME_LIMIT_MS};
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        search.fields[field] = request_argument(request, search_field_name(field));

    const char *sort = request_argument(request, "sort");
    if (sort && search_sort_named(sort) != ORDER_COUNT)
        search.sort = search_sort_named(sort);
    for (size_t each = 0; each < G_N_ELEMENTS(case_values); each++)
        if (g_strcmp0(request_argument(request, "case"), case_values[each]) == 0)
            search.letter_case = each;
    return search;
}

guint form_context(const struct request *request)
{
    guint lines = request_number(request, "context", 0, 0);
    return MIN(lines, FORM_CONTEXT_MAX);
}

bool form_is_empty(const struct search_request *search)
{
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        if (search->fields[field])
            return false;
    return true;
}

char *form_describe(const struct search_request *search)
{
    GString *words = g_string_new(search->fields[SEARCH_FULL]);
    for (int field = SEARCH_FULL + 1; field < SEARCH_FIELD_COUNT; field++) {
        if (search->fields[field])
            g_string_append_printf(words, "%s%s:%s", words->len ? " " : "",
                                   search_field_name(field), search->fields[field]);
    }
    for (const char *const *project = search->projects; project && *project; project++)
        g_string_append_printf(words, " project:%s", *project);
    if (search->covered)
        g_string_append_printf(words, " (covered: %s)", search->covered);
    return g_string_free(words, FALSE);
}

void form_write_arguments(GString *out, const struct request *request,
                          const struct search_request *search)
{
    url_fields(out, search);
    if (search->letter_case != CASE_DEFAULT)
        g_string_append_printf(out, "&amp;case=%s", case_values[search->letter_case]);
    if (search->sort != ORDER_RELEVANCE)
        g_string_append_printf(out, "&amp;sort=%s", search_sort_parameter(search->sort));
    if (form_context(request))
        g_string_append_printf(out, "&amp;context=%u", form_context(request));
    url_add(out, "covered", search->covered);
    if (pager_has_own_size(request))
        g_string_append_printf(out, "&amp;n=%u", pager_read(request).page_size);
}

void form_open_link(GString *out, const struct request *request,
                    const struct search_request *search, const char *arguments,
                    const char *attributes)
{
    html_markup(out, "<a href=\"");
    url_route(out, request, "/search");
    form_write_arguments(out, request, search);
    html_markup(out, arguments);
    url_end(out, request);
    g_string_append_printf(out, "\"%s>", attributes);
}

char *form_describe_place(const struct search_request *search, struct search_place place)
{
    g_autofree char *text =
        g_strchomp(g_strndup(search->fields[place.field] + place.start, place.end - place.start));
    if (place.field == SEARCH_FULL || search_has_prefix(text + strspn(text, "-!"), place.field))
        return g_steal_pointer(&text);
    int sign = place.field <= SEARCH_PATH && *text == '-';
    return g_strdup_printf("%.*s%s:%s", sign, text, search_field_name(place.field), text + sign);
}

static bool is_folded(const struct search_request *search, int field)
{
    return field >= FIRST_FOLDED && !search->fields[field];
}

static void write_field(GString *out, const struct search_request *search, enum search_field field,
                        enum form_style style)
{
    const char *value = search->fields[field];
    g_string_append_printf(out, "<label><span>%s</span><input name=\"%s\" value=\"",
                           field_texts[field].label, search_field_name(field));
    html_attribute(out, slice_of(value ? value : ""));
    html_markup(out, "\" spellcheck=\"false\" autocapitalize=\"off\"");
    html_markup(out, style == FORM_EXPLAINED && field == SEARCH_FULL ? " autofocus>" : ">");
    if (style == FORM_EXPLAINED)
        g_string_append_printf(out, "<small>%s</small>", field_texts[field].explanation);
    html_markup(out, "</label>\n");
}

static void write_choices(GString *out, const struct search_request *search, guint context)
{
    html_markup(out, "<label><span>Case</span><select name=\"case\">");
    for (size_t each = 0; each < G_N_ELEMENTS(case_values); each++)
        html_option(out, case_values[each], case_labels[each], each == search->letter_case);
    html_markup(out, "</select></label>\n<label><span>Context</span><select name=\"context\">");
    html_option(out, "", "No lines", context == 0);
    for (guint lines = 1; lines <= FORM_CONTEXT_MAX; lines++)
        g_string_append_printf(out, "<option value=\"%u\"%s>%u line%s</option>", lines,
                               lines == context ? " selected" : "", lines, lines > 1 ? "s" : "");
    html_markup(out, "</select></label>\n");
    if (search->sort != ORDER_RELEVANCE)
        g_string_append_printf(out, "<input type=\"hidden\" name=\"sort\" value=\"%s\">\n",
                               search_sort_parameter(search->sort));
}

static void write_folded(GString *out, const struct request *request,
                         const struct search_request *search, enum form_style style)
{
    guint context = form_context(request);
    guint used =
        (guint)(search->letter_case != CASE_DEFAULT) + (context != 0) + (search->covered != NULL);
    html_markup(out, "<details class=\"options\"><summary>");
    html_markup(out, style == FORM_EXPLAINED ? "Literal text, regular expressions, history, case"
                                             : "More");
    if (used)
        g_string_append_printf(out, " <b>(%u)</b>", used);
    html_markup(out, "</summary><div>\n");
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        if (is_folded(search, field))
            write_field(out, search, field, style);
    measured_covered_choice(out, request, search->covered);
    write_choices(out, search, context);
    html_markup(out, "</div></details>\n");
}

void form_write(GString *out, const struct request *request, enum form_style style)
{
    struct search_request search =
        request->is_search ? form_read(request) : (struct search_request){0};
    g_string_append_printf(out, "<form class=\"%s\" role=\"search\" action=\"",
                           style == FORM_EXPLAINED ? "explained" : "compact");
    url_route(out, request, "/search");
    html_markup(out, "\">\n");
    url_write_sticky_inputs(out, request);
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        if (!is_folded(&search, field))
            write_field(out, &search, field, style);
    write_folded(out, request, &search, style);
    project_choice_write(out, request, style == FORM_EXPLAINED);
    if (pager_has_own_size(request) && !form_is_empty(&search))
        html_hidden_input(out, "n", request_argument(request, "n"));
    html_markup(out, "<button>Search</button>\n</form>\n");
}
