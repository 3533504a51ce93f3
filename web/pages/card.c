/* What a name is and where it is defined, for a script to show beside it. */
#include "query/symbols/lookup.h"
#include "snapshot/line_window.h"
#include "web/html/assumed.h"
#include "web/html/entity_links.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { DEFINITIONS_SHOWN = 3, FILES_READ = 30, LINE_BYTES = 200, HEAD_LINES = 4 };

struct card {
    GString *out;
    const struct request *request;
    const char *name;
    bool is_local;      /* to a function of the file that is asked from */
    struct location at; /* of the token; its path is NULL if that was not found */
    bool is_callable;
    guint shown;
    bool has_more;
    size_t left_out; /* by the assumptions */
    bool is_cut;     /* the search for what macros make */
};

/* The definition's line, and those that a list of parameters runs on into. */
static void write_head(GString *out, struct source *source, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    struct line_window window = line_window_around(line, hit, LINE_BYTES);
    while (window.start < window.end && g_ascii_isspace(line.text.data[window.start]))
        window.start++;
    html_text(out, (struct slice){line.text.data + window.start, window.end - window.start});
    for (int count = 1; count < HEAD_LINES && hit->kind == KIND_FUNCTION; count++) {
        if (line.text.length == 0 || !strchr(",(", line.text.data[line.text.length - 1]))
            break;
        line = source_line(source, line.number + 1);
        g_autofree char *rest = g_strndup(line.text.data, MIN(line.text.length, LINE_BYTES));
        html_markup(out, "\n    ");
        html_text(out, slice_of(g_strchug(rest)));
    }
}

static void write_definition(struct card *card, const char *path, const struct hit *hit)
{
    GString *out = card->out;
    struct source *source = card->request->source;
    uint32_t line = source_line_at(source, hit->offset).number;

    const char *qualified = resolve_hit(source, hit).qualified_name;

    g_string_append_printf(out, "<section><p><i>%s%s</i> <b>",
                           kind_name(hit->kind) ? kind_name(hit->kind) : "name",
                           hit->role == ROLE_DECL ? ", declared" : "");
    html_text(out, qualified ? slice_of(qualified) : hit->name);
    html_markup(out, "</b> <a href=\"");
    url_line(out, card->request, path, line);
    html_markup(out, "\">");
    html_text(out, slice_of(card->is_local ? "line " : path));
    g_string_append_printf(out, "%s%u</a></p><pre>", card->is_local ? "" : ":", line);
    write_head(out, source, hit);
    html_markup(out, "</pre>");
    html_markup(out, hit->is_unsure ? "<p class=\"inferred\">unsure</p>" : "");
    if (hit->inferred) {
        html_markup(out, "<p class=\"inferred\">inferred from ");
        html_text(out, source_inferred_from(source, hit));
        html_markup(out, "</p>");
    }
    assumed_write_conditions(out, card->request, hit);
    html_markup(out, "</section>\n");
    card->is_callable |= hit->kind == KIND_FUNCTION || hit->kind == KIND_MACRO;
    card->shown++;
}

static bool write_from_file(struct card *card, struct lookup *lookup,
                            const struct indexed_file *file, GError **error)
{
    struct source *source = card->request->source;
    g_autoptr(hit_vector) hits = hit_vector_new();
    if (!source_load(source, card->request->snapshot, file, error))
        return false;
    lookup_hits(lookup, source, hits);
    for (size_t i = 0; i < hits->count && !card->has_more; i++) {
        const struct hit *hit = &hits->items[i];
        if (hit->binding != NONE && !card->is_local)
            continue;
        card->has_more = card->shown == DEFINITIONS_SHOWN;
        if (!card->has_more)
            write_definition(card, file->path, hit);
    }
    return source_check(source, error);
}

/* Those of the file that is asked from come first. */
static bool write_definitions(struct card *card, const struct lookup_request *asked, GError **error)
{
    g_autoptr(Lookup) lookup = lookup_new(card->request->snapshot, asked, error);
    if (!lookup)
        return false;
    const file_vector *files = lookup_files(lookup);
    bool ok = true;
    guint read = 0;
    for (int wants_own = 1; wants_own >= 0; wants_own--) {
        for (size_t i = 0; ok && i < files->count && !card->has_more; i++) {
            const struct indexed_file *file = &files->items[i];
            if ((strcmp(file->path, card->request->path) == 0) != wants_own)
                continue;
            card->has_more = read++ == FILES_READ;
            ok = card->has_more || write_from_file(card, lookup, file, error);
        }
    }
    card->left_out += lookup_left_out(lookup);
    card->is_cut |= selector_cut_at(lookup_selector(lookup)) != NULL;
    return ok;
}

/* Narrows `asked` to one token: the name's occurrence number `nth`, from 0, on the line. */
static bool pin_token(struct card *card, struct lookup_request *asked, GError **error)
{
    const struct request *request = card->request;
    if (!request_load_file(request, error))
        return false;
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits_of(request->source, slice_of(card->name), hits);
    struct line line = source_line(request->source, request_number(request, "line", 1, 0));
    guint nth = request_number(request, "nth", 0, 0);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (hit->offset < line.offset || hit->offset - line.offset >= line.text.length || nth-- > 0)
            continue;
        card->is_local = hit->binding != NONE;
        asked->name = NULL;
        asked->at = card->at = (struct location){request->path, .offset = hit->offset};
        break;
    }
    return source_check(request->source, error);
}

static void write_link(const struct card *card, const char *route, const char *field,
                       const char *value, const char *label)
{
    html_markup(card->out, "<a href=\"");
    url_path(card->out, card->request, route, slice_of(card->is_local ? card->request->path : ""));
    g_string_append_printf(card->out, "?%s=", field);
    html_url_argument(card->out, slice_of(value));
    if (!card->is_local && strcmp(field, "name") == 0)
        entity_url_place(card->out, card->at);
    else
        html_markup(card->out, card->is_local ? "" : URL_NO_REDIRECT);
    url_end(card->out, card->request);
    g_string_append_printf(card->out, "\">%s</a>", label);
}

static void write_links(const struct card *card)
{
    html_markup(card->out, "<nav>");
    if (card->is_local) {
        write_link(card, "/more/", "refs", card->name, "References");
    } else {
        write_link(card, "/entity", "name", card->name,
                   card->has_more ? "All definitions, and references" : "References");
        if (card->is_callable)
            write_link(card, "/callers", "name", card->name, "Callers");
        write_link(card, "/search", "refs", card->name, "All of this name");
    }
    html_markup(card->out, "</nav>\n");
}

bool page_card(const struct request *request, struct reply *reply, GError **error)
{
    struct card card = {reply->body, request, .name = request_argument(request, "name")};
    if (!card.name)
        return fail(error, ERROR_INVALID, "give the name to explain");
    struct lookup_request asked = {.name = card.name,
                                   .roles = BIT(ROLE_DEF),
                                   .assumed = (const char *const *)request->assumed};
    if (!pin_token(&card, &asked, error))
        return false;
    if (!card.is_local)
        asked.kinds = (unsigned)~(BIT(KIND_ARGUMENT) | BIT(KIND_LOCAL) | BIT(KIND_LABEL));
    if (!write_definitions(&card, &asked, error))
        return false;
    asked.roles = BIT(ROLE_DECL);
    if (card.shown == 0 && !write_definitions(&card, &asked, error))
        return false;
    if (card.left_out)
        g_string_append_printf(
            card.out, "<p class=\"hint\" id=\"left-out\">%s%zu left out by the assumptions.</p>\n",
            card.has_more ? "At least " : "", card.left_out);
    else if (card.shown == 0 && card.is_cut)
        html_markup(card.out, "<p class=\"hint\">No definition is written, and the search for one "
                              "that macros make stopped at its limit.</p>\n");
    else if (card.shown == 0 && !card.has_more)
        html_markup(card.out, "<p class=\"hint\">The index has no definition of this name.</p>\n");
    write_links(&card);
    return true;
}
