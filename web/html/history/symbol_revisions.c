#include "web/html/history/symbol_revisions.h"

#include "web/html/folded_list.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* A symbol's page must stay quick, so past these it only links to /revisions. */
enum { QUICK_REVISIONS_MAX = 200, QUICK_FILES_MAX = 400 };

enum { QUICK_CHANGES_SHOWN = 3, CHANGES_MAX = 1000 };

struct symbol_history *followed_symbol_history(const struct request *request,
                                               const struct followed_symbol *symbol,
                                               size_t files_max, GError **error)
{
    const char *const paths[] = {symbol->path, NULL};
    struct symbol_history_request asked = {
        {.name = symbol->name, .kinds = symbol->kind ? BIT(symbol->kind) : 0, .paths = paths},
        .ends_with_work_tree = true,
        .files_max = files_max};
    return symbol_history_new(request->snapshot, &asked, error);
}

const char *symbol_state_label(const struct symbol_state *state)
{
    return state->revision ? state->revision->name : "the work tree";
}

/* Git lets no tag or branch be called ".". */
const char *symbol_state_argument(const struct symbol_state *state)
{
    return state->revision ? state->revision->name : ".";
}

void symbol_state_url(GString *out, const struct request *request, const struct symbol_state *state,
                      const char *path)
{
    url_path(out, request, "/xref/", slice_of(path));
    if (state->revision || request_argument(request, "rev"))
        url_add(out, "rev", state->revision ? state->revision->name : "");
}

static void start_link(GString *out, const struct request *request,
                       const struct followed_symbol *symbol)
{
    html_markup(out, "<a href=\"");
    url_route(out, request, "/revisions");
    url_add(out, "name", symbol->name);
    url_add(out, "kind", symbol->kind ? kind_name(symbol->kind) : NULL);
    url_add(out, "path", symbol->path);
}

static void write_change(GString *out, const struct request *request,
                         const struct followed_symbol *symbol, const struct symbol_history *history,
                         const struct symbol_state *state, const struct definition_change *change)
{
    static const char *const verbs[] = {"Added", "Changed", "Removed"};
    bool is_first = state == history->states.items;
    start_link(out, request, symbol);
    url_add(out, "r2", symbol_state_argument(state));
    url_close(out, request, "\">");
    html_markup(out, is_first ? "Present" : verbs[change->kind]);
    html_markup(out, " in ");
    html_text(out, slice_of(symbol_state_label(state)));
    html_markup(out, "</a> <span>");
    if (state->revision)
        html_date(out, state->revision->date);

    const struct hashed_definition *definition = change_subject(change);
    const char *path = symbol_history_path(history, definition);
    html_markup(out, " <a href=\"");
    symbol_state_url(out, request,
                     change->new ? state : symbol_state_before(history, state, change->old), path);
    url_end(out, request);
    g_string_append_printf(out, "#%u\">", definition->line);
    html_text(out, slice_of(path));
    g_string_append_printf(out, ":%u</a>%s</span>", definition->line,
                           change->is_signature_changed ? ", new signature" : "");
}

void symbol_revisions_write_changes(GString *out, const struct request *request,
                                    const struct followed_symbol *symbol,
                                    const struct symbol_history *history, size_t shown)
{
    size_t count = 0;
    for (size_t i = 0; i < history->states.count; i++)
        count += history->states.items[i].changes.count;
    struct folded_list list = folded_list(out, count, shown, CHANGES_MAX);
    for (size_t i = history->states.count; i-- > 0;) {
        const struct symbol_state *state = &history->states.items[i];
        VECTOR_FOREACH (const struct definition_change, change, &state->changes) {
            if (!folded_list_next(&list))
                return;
            write_change(out, request, symbol, history, state, change);
        }
    }
    folded_list_next(&list); /* which ends it */
}

void symbol_revisions_write_form(GString *out, const struct request *request,
                                 const struct followed_symbol *symbol,
                                 const struct symbol_history *history,
                                 const size_t sides[SIDE_COUNT])
{
    html_markup(out, "<form class=\"compare\" action=\"");
    url_route(out, request, "/revisions");
    html_markup(out, "\">");
    url_write_sticky_inputs(out, request);
    html_hidden_input(out, "name", symbol->name);
    if (symbol->kind)
        html_hidden_input(out, "kind", kind_name(symbol->kind));
    if (symbol->path)
        html_hidden_input(out, "path", symbol->path);
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        html_markup(out, side == SIDE_OLD ? "<label>From <select name=\"r1\">"
                                          : "<label>to <select name=\"r2\">");
        for (size_t i = history->states.count; i-- > 0;) {
            const struct symbol_state *state = &history->states.items[i];
            html_option(out, symbol_state_argument(state), symbol_state_label(state),
                        i == sides[side]);
        }
        html_markup(out, "</select></label>");
    }
    html_markup(out, "<button>Compare</button></form>\n");
}

bool symbol_revisions_last_change(const struct symbol_history *history, size_t sides[SIDE_COUNT])
{
    for (size_t i = history->states.count; i-- > 0;) {
        const struct symbol_state *state = &history->states.items[i];
        if (state->changes.count) {
            sides[SIDE_OLD] =
                (size_t)(symbol_state_before(history, state, NULL) - history->states.items);
            sides[SIDE_NEW] = i;
            return true;
        }
    }
    return false;
}

/* NULL if it would take long, or fails: /revisions then has the time, or gives the reason. */
static struct symbol_history *quick_history(const struct request *request,
                                            const struct followed_symbol *symbol)
{
    const revision_vector *revisions = snapshot_revisions(request->snapshot, NULL);
    return revisions && revisions->count && revisions->count <= QUICK_REVISIONS_MAX
               ? followed_symbol_history(request, symbol, QUICK_FILES_MAX, NULL)
               : NULL;
}

bool symbol_revisions_write_row(GString *out, const struct request *request,
                                const struct entity_info *info, GError **error)
{
    const revision_vector *revisions = snapshot_revisions(request->snapshot, error);
    if (!revisions || !revisions->count || !info->has_definition || (BIT(info->kind) & LOCAL_KINDS))
        return revisions != NULL;
    struct followed_symbol symbol = {info->name, .kind = info->kind};
    if (!symbol_history_telling_path(request->snapshot, info, &symbol.path, error))
        return false;
    g_autoptr(SymbolHistory) history = quick_history(request, &symbol);
    size_t sides[SIDE_COUNT];
    if (history && !symbol_revisions_last_change(history, sides))
        return true;
    html_markup(out, "<dt>Revisions</dt><dd id=\"symbol-revisions\">");
    if (history) {
        symbol_revisions_write_changes(out, request, &symbol, history, QUICK_CHANGES_SHOWN);
        symbol_revisions_write_form(out, request, &symbol, history, sides);
    }
    start_link(out, request, &symbol);
    url_close(out, request, "\">Its changes, and the commits that touched it</a></dd>\n");
    return true;
}

void symbol_revisions_write_elsewhere(GString *out, const struct request *request, const char *name)
{
    struct followed_symbol symbol = {.name = name};
    g_autoptr(SymbolHistory) history = quick_history(request, &symbol);
    size_t sides[SIDE_COUNT];
    if (!history || !symbol_revisions_last_change(history, sides))
        return;
    html_markup(out,
                "<section class=\"symbols\" id=\"symbol-revisions\"><h2>In other revisions</h2>");
    symbol_revisions_write_changes(out, request, &symbol, history, QUICK_CHANGES_SHOWN);
    html_markup(out, "</section>\n");
}
