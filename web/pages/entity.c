/* A symbol's page; and the choice of definitions, where a click does not settle on one. */
#include "query/symbols/entity_order.h"
#include "web/html/calls/symbol_calls.h"
#include "web/html/history/symbol_revisions.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/html/symbol_facts.h"
#include "web/html/symbol_uses.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

/* With more files, finding the callers takes longer than all the rest of the page. */
enum { CALLER_FILES_MAX = 300 };

struct symbol_page {
    const struct request *request;
    struct entity_link link;     /* to this page */
    struct lookup_request asked; /* for its uses */
    char *rooted_name;           /* which `asked` may borrow */
    entity_info_vector *symbols; /* that the page is about, in order */
    entity_info_vector *others;  /* that share the name, if it stands for just one; or NULL */
    GString *elsewhere;          /* markup: the revisions that define it, if this one does not */
    bool drops_locals;
};

static entity_info_vector *find_symbols(const struct symbol_page *page, enum entity_scope scope,
                                        GError **error)
{
    struct lookup_request declared = page->asked;
    declared.roles = BIT(ROLE_DEF) | BIT(ROLE_DECL);
    declared.kinds = page->drops_locals ? ~LOCAL_KINDS : 0;
    declared.only_precise = declared.entity != 0;
    /* A click chooses among what the assumptions leave. */
    declared.assumed = request_argument(page->request, "choose") ? declared.assumed : NULL;
    struct snapshot *snapshot = page->request->snapshot;
    g_autoptr(entity_info_vector) infos = query_entities(snapshot, &declared, scope, NULL, error);
    return infos && entities_order(snapshot, infos, declared.at, error) ? g_steal_pointer(&infos)
                                                                        : NULL;
}

/* Of `struct inode` and many a member `inode`, the struct is the one that the name alone spells. */
static void prefer_own_name(struct symbol_page *page)
{
    size_t count = 0, found = 0;
    for (size_t i = 0; i < page->symbols->count; i++)
        if (strcmp(page->symbols->items[i].name, page->asked.name) == 0 && count++ == 0)
            found = i;
    if (count != 1)
        return;
    page->others = g_steal_pointer(&page->symbols);
    struct entity_info *own = &page->others->items[found];
    entity_info_clear(own);
    memmove(own, own + 1, (--page->others->count - found) * sizeof *own);
    page->asked.name = page->rooted_name = g_strconcat("::", page->asked.name, NULL);
}

/* A name means a local only if nothing else has it. */
static bool choose_symbols(struct symbol_page *page, GError **error)
{
    bool is_by_name = page->asked.name && !page->asked.entity;
    page->drops_locals = is_by_name;
    page->symbols = find_symbols(page, ENTITIES_LISTED, error);
    if (page->symbols && !page->symbols->count && is_by_name) {
        entity_info_vector_free(page->symbols);
        page->drops_locals = false;
        page->symbols = find_symbols(page, ENTITIES_LISTED, error);
    }
    if (!page->symbols)
        return false;
    if (is_by_name && page->symbols->count > 1)
        prefer_own_name(page);
    if (page->symbols && page->symbols->count != 1)
        return true;
    entity_info_vector_free(page->symbols);
    page->symbols = find_symbols(page, ENTITIES_DESCRIBED, error);
    return page->symbols != NULL;
}

static void write_heading(GString *out, const struct request *request, const char *name,
                          const char *remark)
{
    layout_begin(out, request, "search entity", name);
    html_markup(out, "<h1>");
    html_text(out, slice_of(name));
    g_string_append_printf(out, " <span>%s</span></h1>\n", remark ? remark : "");
}

static const char *reason_for_choice(const struct symbol_page *page)
{
    if (page->symbols->count > 1)
        return page->asked.at.path ? "It may mean any of these. The likeliest comes first."
                                   : "It may mean any of these.";
    return page->symbols->items->places.count == 1
               ? "This use is unsure. It may mean:"
               : "It may mean any of these. Assume can rule out those for other targets.";
}

static void write_choice_of_definitions(GString *out, const struct symbol_page *page)
{
    const entity_info_vector *symbols = page->symbols;
    write_heading(out, page->request, page->link.name, NULL);
    html_markup(out, "<section id=\"definitions\" class=\"symbols\"><h2>");
    html_markup(out, reason_for_choice(page));
    html_markup(out, "</h2>");
    symbol_write_definitions(out, page->request, symbols);
    html_markup(out, "<p><a href=\"");
    entity_url_filtered(out, page->request, &page->link, 0);
    url_close(out, page->request, "\">Show the uses</a></p></section>\n");
    layout_end(out);
}

static void write_symbols(GString *out, const struct symbol_page *page)
{
    if (page->others) {
        html_markup(out, "<details class=\"symbols\"><summary>");
        layout_quantity(out, page->others->count, "other symbol has", "other symbols have");
        html_markup(out, " this name</summary>");
        symbol_write_choices(out, page->request, page->others);
        html_markup(out, "</details>\n");
    } else if (page->symbols->count > 1) {
        html_markup(out, "<section class=\"symbols\"><h2>One of ");
        html_count(out, page->symbols->count);
        html_markup(out, " symbols</h2>");
        symbol_write_choices(out, page->request, page->symbols);
        html_markup(out, "</section>\n");
    } else if (page->symbols->count == 0) {
        html_markup(out,
                    "<p class=\"symbols hint\">The index has no definition of this name.</p>\n");
        append_slice(out, slice_of_string(page->elsewhere));
    }
}

static bool write_page(GString *out, const struct symbol_page *page, GError **error)
{
    const struct request *request = page->request;
    const struct entity_info *info = page->symbols->count == 1 ? page->symbols->items : NULL;
    struct symbol_subject subject = {request, page->link, page->asked,
                                     .filter = {info, .drops_locals = page->drops_locals}};
    /* No token outside its function can mean a local. */
    subject.asked.only_precise = page->asked.entity && info && (BIT(info->kind) & LOCAL_KINDS);
    size_t file_count;
    g_autoptr(GString) uses = g_string_new(NULL);
    if (!covered_parse(request_argument(request, "covered"), &subject.filter.covered, error) ||
        !measure_check_available(request->snapshot, subject.filter.covered,
                                 measured_sorts_hot(request), error) ||
        !symbol_write_uses(uses, &subject, &file_count, error))
        return false;

    write_heading(out, request, info ? info->name : page->link.name,
                  info ? kind_name(info->kind) : NULL);
    measured_form(out, request, (const char *const[]){"name", "id", "at", "access", "under", NULL});
    write_symbols(out, page);
    if (info) {
        html_markup(out, "<dl>\n");
        symbol_write_facts(out, request, info);
        if (!symbol_revisions_write_row(out, request, info, error))
            return false;
        if ((info->kind == KIND_FUNCTION || info->kind == KIND_MACRO) &&
            !symbol_write_calls(out, &subject, file_count <= CALLER_FILES_MAX, error))
            return false;
        if (!symbol_write_implementations(out, &subject, error) ||
            !symbol_write_includers(out, &subject, error))
            return false;
        html_markup(out, "</dl>\n");
    }
    append_slice(out, slice_of_string(uses));
    layout_end(out);
    return true;
}

static bool follow_click(struct reply *reply, const struct symbol_page *page, GError **error)
{
    bool has_jumped;
    if (!entity_jump(page->request, reply, page->asked, &has_jumped, error))
        return false;
    if (!has_jumped)
        entity_redirect(reply, page->request, &page->link, "");
    return true;
}

static bool answer(struct reply *reply, struct symbol_page *page, GError **error)
{
    if (request_argument(page->request, "go"))
        return follow_click(reply, page, error);
    if (request_argument(page->request, "choose")) {
        if (!(page->symbols = find_symbols(page, ENTITIES_LISTED, error)))
            return false;
        if (page->symbols->count) {
            write_choice_of_definitions(reply->body, page);
            return true;
        }
        g_clear_pointer(&page->symbols, entity_info_vector_free);
    }
    if (!choose_symbols(page, error))
        return false;
    g_autoptr(GString) elsewhere = page->elsewhere = g_string_new(NULL);
    if (!page->symbols->count)
        symbol_revisions_write_elsewhere(elsewhere, page->request, page->link.name);
    if (!page->symbols->count && !elsewhere->len && page->asked.name && !page->asked.entity &&
        !entity_report_unknown_name(page->request, reply, page->link.name, "/entity", error))
        return false;
    return reply->status != HTTP_OK || write_page(reply->body, page, error);
}

bool page_entity(const struct request *request, struct reply *reply, GError **error)
{
    struct symbol_page page = {request, .link = {0}};
    if (!entity_read_link(request, "name", &page.link, &page.asked, error))
        return false;
    bool ok = answer(reply, &page, error);
    entity_info_vector_free(page.symbols);
    entity_info_vector_free(page.others);
    g_free(page.rooted_name);
    return ok;
}
