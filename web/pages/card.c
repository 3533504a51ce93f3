/* What a name is and where it is defined, for a script to show beside it. */
#include "query/symbols/entities.h"
#include "snapshot/files.h"
#include "snapshot/line_window.h"
#include "util/lines.h"
#include "web/html/assumed.h"
#include "web/html/calls/symbol_calls.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum {
    DEFINITIONS_SHOWN = 3,
    FILES_READ = 30,
    LINE_BYTES = 200,
    HEAD_LINES = 4,
    COMMENT_LINES = 8,
    TARGETS_SHOWN = 5,
    TARGET_FILES_MAX = 300
};

struct card {
    GString *out;
    const struct request *request;
    const char *name;
    bool is_local;      /* to a function of the file that is asked from */
    struct location at; /* of the token; its path is NULL if that was not found */
    char *nearest;      /* the file to look in first */
    bool is_sure;       /* its definitions are of one symbol */
    bool is_callable;
    bool is_called; /* the token is */
    char *comment;  /* of the first definition, or else of a declaration */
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

/* The compiler's signature has the type that `auto` stands for. Other signatures leave out the
 * value, which is what a macro or a constant is looked up for. */
static void write_signature(struct card *card, const struct hit *hit)
{
    struct source *source = card->request->source;
    struct entity_info info = {.id = hit->entity ? hit->entity->id : 0};
    entity_summarise(&info, source, hit);
    bool is_enough = info.signature && !hit->inferred &&
                     (hit->kind == KIND_FUNCTION || hit->kind == KIND_ARGUMENT);
    if (is_enough)
        html_text(card->out, slice_of(info.signature));
    else
        write_head(card->out, source, hit);
    html_markup(card->out, "</pre>");
    if (!is_enough && info.signature && hit->entity && hit->kind != KIND_MACRO &&
        !g_strstr_len(source_line_at(source, hit->offset).text.data,
                      (gssize)source_line_at(source, hit->offset).text.length, info.signature)) {
        html_markup(card->out, "<pre class=\"type\">");
        html_text(card->out, slice_of(info.signature));
        html_markup(card->out, "</pre>");
    }
    if (card->shown == 0)
        card->comment = g_steal_pointer(&info.comment);
    entity_info_clear(&info);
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
    write_signature(card, hit);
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

static bool write_definitions(struct card *card, const struct lookup_request *asked, GError **error)
{
    g_autoptr(Lookup) lookup = lookup_new(card->request->snapshot, asked, error);
    if (!lookup)
        return false;
    g_autoptr(file_vector) files = file_vector_new();
    vector_append(files, lookup_files(lookup)->items, lookup_files(lookup)->count);
    files_sort_by_nearness(files, card->nearest ? card->nearest : card->request->path);
    bool ok = true;
    for (size_t i = 0; ok && i < files->count && !card->has_more; i++) {
        card->has_more = i == FILES_READ;
        ok = card->has_more || write_from_file(card, lookup, &files->items[i], error);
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
        asked->only_precise = hit->entity != NULL;
        asked->at = card->at = (struct location){request->path, .offset = hit->offset};
        struct resolution resolution = resolve_hit(request->source, hit);
        card->nearest = g_strdup(resolution.symbol.path);
        card->is_sure = resolution.is_sure;
        card->is_called = resolve_is_called(request->source, hit, false);
        break;
    }
    return source_check(request->source, error);
}

static bool take_comment(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                         const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct card *card = data;
    struct entity_info info = {.id = hits->items->entity ? hits->items->entity->id : 0};
    if (!card->comment && !hits->items->is_unsure) {
        entity_summarise(&info, source, hits->items);
        card->comment = g_steal_pointer(&info.comment);
    }
    entity_info_clear(&info);
    return true;
}

/* That of the first definition; a function's often stands in its header instead. */
static bool write_comment(struct card *card, const struct lookup_request *declared, GError **error)
{
    if (!card->comment && card->is_callable && card->at.path && !card->has_more &&
        !lookup_each(card->request->snapshot, declared, take_comment, card, error))
        return false;
    if (!card->comment || (card->shown > 1 && !card->is_sure))
        return true;
    size_t end = 0;
    for (int line = 0; line < COMMENT_LINES; line++)
        end = next_line_from(slice_of(card->comment), end);
    html_markup(card->out, "<p class=\"comment\">");
    html_text(card->out, (struct slice){card->comment, end});
    html_markup(card->out, card->comment[end] ? "…</p>\n" : "</p>\n");
    return true;
}

static void write_link(const struct card *card, const char *route, const char *label)
{
    html_markup(card->out, "<a href=\"");
    url_route(card->out, card->request, route);
    html_url_argument(card->out, slice_of(card->name));
    entity_url_place(card->out, card->at);
    link_finish(card->out, card->request, slice_of(label), "");
}

/* What a call through a pointer or a virtual method may reach. */
static bool write_targets(const struct card *card, GError **error)
{
    struct lookup_request asked = {.at = card->at,
                                   .assumed = (const char *const *)card->request->assumed};
    struct implementations found = {0};
    bool ok =
        !card->is_called || !card->is_sure ||
        query_implementations(card->request->snapshot, &asked, TARGET_FILES_MAX, &found, error);
    if (ok && (found.list.count || found.is_cut)) {
        html_markup(card->out, "<section class=\"targets\"><p>");
        write_link(card, "/implementations?name=",
                   !found.is_cut      ? "It may call"
                   : found.list.count ? "It may call, perhaps among others"
                                      : "Find what it may call");
        html_markup(card->out, "</p>");
        implementations_write(card->out, card->request, &found, TARGETS_SHOWN, TARGETS_SHOWN);
        html_markup(card->out, "</section>\n");
    }
    implementations_release(&found);
    return ok;
}

static void write_links(const struct card *card)
{
    html_markup(card->out, "<nav>");
    /* A name in an old revision may have left the index. */
    if (card->at.path || card->shown)
        write_link(card, "/entity?name=",
                   card->has_more ? "All definitions, and uses" : "Symbol and uses");
    if (card->is_callable)
        write_link(card, "/callers?name=", "Callers");
    if (!card->is_local) {
        html_markup(card->out, "<a href=\"");
        url_route(card->out, card->request, "/search?refs=");
        html_url_argument(card->out, slice_of(card->name));
        html_markup(card->out, URL_NO_REDIRECT);
        url_close(card->out, card->request, "\">All of this name</a>");
    }
    html_markup(card->out, "</nav>\n");
}

static bool write_card(struct card *card, GError **error)
{
    struct lookup_request asked = {.name = card->name,
                                   .roles = BIT(ROLE_DEF),
                                   .assumed = (const char *const *)card->request->assumed};
    if (!pin_token(card, &asked, error))
        return false;
    asked.kinds = card->is_local ? 0 : ~LOCAL_KINDS;
    /* As for a click, a definition that the compiler saw hides the other #if arms. */
    if (!write_definitions(card, &asked, error))
        return false;
    bool tries_uncompiled = asked.only_precise && card->shown == 0 && card->left_out == 0;
    asked.only_precise = false;
    card->has_more &= !tries_uncompiled;
    if (tries_uncompiled && !write_definitions(card, &asked, error))
        return false;
    asked.roles = BIT(ROLE_DECL);
    if ((card->shown == 0 && !write_definitions(card, &asked, error)) ||
        !write_comment(card, &asked, error))
        return false;
    if (card->left_out)
        g_string_append_printf(
            card->out, "<p class=\"hint\" id=\"left-out\">%s%zu left out by the assumptions.</p>\n",
            card->has_more ? "At least " : "", card->left_out);
    else if (card->shown == 0 && card->is_cut)
        html_markup(card->out, "<p class=\"hint\">No definition is written, and the search for one "
                               "that macros make stopped at its limit.</p>\n");
    else if (card->shown == 0 && !card->has_more)
        html_markup(card->out, "<p class=\"hint\">The index has no definition of this name.</p>\n");
    if (!write_targets(card, error))
        return false;
    write_links(card);
    return true;
}

bool page_card(const struct request *request, struct reply *reply, GError **error)
{
    struct card card = {reply->body, request, .name = request_argument(request, "name")};
    if (!card.name)
        return fail(error, ERROR_INVALID, "give the name to explain");
    bool ok = write_card(&card, error);
    g_free(card.nearest);
    g_free(card.comment);
    return ok;
}
