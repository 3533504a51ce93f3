/* /revisions?name=NAME: a symbol's changes, its diff between two revisions, and its commits. */
#include "snapshot/source_buffer.h"
#include "web/html/history/commits.h"
#include "web/html/history/diff_table.h"
#include "web/html/history/symbol_revisions.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { FILES_READ_MAX = 10000, CHANGES_SHOWN = 8, DIFFS_MAX = 20, COMMITS_MAX = 50 };

struct revisions_page {
    GString *out;
    const struct request *request;
    struct followed_symbol symbol;
    const struct symbol_history *history;
    size_t sides[SIDE_COUNT]; /* of its states */
    bool starts_from_nothing; /* the new side is the first state, and no old one was chosen */
};

static const struct symbol_state *state_on(const struct revisions_page *page, enum side side)
{
    return &page->history->states.items[page->sides[side]];
}

static bool read_state_argument(struct revisions_page *page, enum side side, GError **error)
{
    const char *name = request_argument(page->request, side == SIDE_OLD ? "r1" : "r2");
    size_t work_tree = page->history->states.count - 1;
    if (!name || strcmp(name, symbol_state_argument(vector_last(&page->history->states))) == 0) {
        const struct symbol_state *before =
            symbol_state_before(page->history, state_on(page, SIDE_NEW), NULL);
        page->sides[side] =
            name || side == SIDE_NEW ? work_tree : (size_t)(before - page->history->states.items);
        return true;
    }
    const struct indexed_revision *revision =
        snapshot_find_revision(page->request->snapshot, name, error);
    if (revision)
        page->sides[side] = (size_t)(revision - page->history->states.items->revision);
    return revision != NULL;
}

static bool choose_sides(struct revisions_page *page, GError **error)
{
    bool has_r1 = request_argument(page->request, "r1") != NULL;
    if (!symbol_revisions_last_change(page->history, page->sides))
        return fail(error, ERROR_NOT_FOUND, "no revision defines '%s'", page->symbol.name);
    if ((has_r1 || request_argument(page->request, "r2")) &&
        !(read_state_argument(page, SIDE_NEW, error) && read_state_argument(page, SIDE_OLD, error)))
        return false;
    page->starts_from_nothing = !has_r1 && page->sides[SIDE_NEW] == 0;
    return true;
}

/* The file of one side's definition. Zero is nothing. */
struct compared_side {
    const struct hashed_definition *definition;
    struct snapshot *snapshot;
    struct source *source;
};

static bool load_side(const struct revisions_page *page, enum side side,
                      struct compared_side *loaded, GError **error)
{
    loaded->source = source_new();
    if (!loaded->definition) {
        source_load_buffer(loaded->source, page->request->snapshot, "", slice_of(""));
        return true;
    }
    loaded->snapshot =
        snapshot_open_revision(page->request->snapshot, state_on(page, side)->revision, error);
    bool ok = loaded->snapshot &&
              source_load_path(loaded->source, loaded->snapshot,
                               symbol_history_path(page->history, loaded->definition), error);
    if (ok)
        snapshot_pause(loaded->snapshot);
    return ok;
}

static void write_diff_heading(const struct revisions_page *page,
                               const struct compared_side sides[SIDE_COUNT])
{
    html_markup(page->out, "<h3>");
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        const struct hashed_definition *definition = sides[side].definition;
        html_markup(page->out, side == SIDE_NEW ? " → " : "");
        html_text(page->out, slice_of(definition ? symbol_history_path(page->history, definition)
                                                 : "nothing"));
        if (definition) {
            html_markup(page->out, " in ");
            html_text(page->out, slice_of(symbol_state_label(state_on(page, side))));
        }
    }
    html_markup(page->out, "</h3>\n");
}

/* The page of a side's file in its own revision, as for an attribute. The caller owns it. */
static char *url_of_side(const struct revisions_page *page, enum side side, const char *path)
{
    GString *url = g_string_new(NULL);
    symbol_state_url(url, page->request, state_on(page, side), path);
    url_end(url, page->request);
    return g_string_free(url, FALSE);
}

static bool write_table(const struct revisions_page *page,
                        const struct compared_side sides[SIDE_COUNT], size_t number, GError **error)
{
    struct hunk lines = {0};
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        const struct hashed_definition *definition = sides[side].definition;
        lines.start[side] = definition ? definition->first_line - 1 : 0;
        lines.count[side] = definition ? definition->last_line - lines.start[side] : 0;
    }
    snapshot_pause(page->request->snapshot);
    g_autoptr(Diff) diff =
        diff_new_in(source_text(sides[SIDE_OLD].source), source_text(sides[SIDE_NEW].source), lines,
                    git_deadline(), error);
    if (!diff)
        return false;
    g_autofree char *anchor = g_strdup_printf("d%zu-", number);
    bool has_both = sides[SIDE_OLD].definition && sides[SIDE_NEW].definition;
    struct diff_table table = {page->out, diff, has_both ? DIFF_SIDE_BY_SIDE : DIFF_UNIFIED,
                               .is_whole = true, .anchor = anchor};
    char *urls[SIDE_COUNT];
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        const struct hashed_definition *definition = sides[side].definition;
        urls[side] = definition
                         ? url_of_side(page, side, symbol_history_path(page->history, definition))
                         : NULL;
        table.sides[side] =
            (struct code_writer){page->out, .request = page->request, .source = sides[side].source,
                                 .text_url = urls[side]};
    }
    diff_table_write(&table);
    g_free(urls[SIDE_OLD]);
    g_free(urls[SIDE_NEW]);
    return true;
}

static bool write_diff(const struct revisions_page *page, const struct definition_change *change,
                       size_t number, GError **error)
{
    struct compared_side sides[SIDE_COUNT] = {{.definition = change->old},
                                              {.definition = change->new}};
    write_diff_heading(page, sides);
    bool ok = load_side(page, SIDE_OLD, &sides[SIDE_OLD], error) &&
              load_side(page, SIDE_NEW, &sides[SIDE_NEW], error) &&
              write_table(page, sides, number, error);
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        ok = ok && source_check(sides[side].source, error);
        source_free(sides[side].source);
        snapshot_free(sides[side].snapshot);
    }
    return ok;
}

static bool write_diffs(const struct revisions_page *page, GError **error)
{
    static const hashed_definition_vector nothing;
    g_autoptr(definition_change_vector) changes = definition_change_vector_new();
    const hashed_definition_vector *new = &state_on(page, SIDE_NEW)->definitions;
    definitions_compare(page->starts_from_nothing ? &nothing
                                                  : &state_on(page, SIDE_OLD)->definitions,
                        new, changes);
    if (!changes->count)
        html_markup(page->out, new->count ? "<p class=\"note\">Its code is the same in both.</p>\n"
                                          : "<p class=\"note\">Neither defines it.</p>\n");
    for (size_t i = 0; i < MIN(changes->count, DIFFS_MAX); i++)
        if (!write_diff(page, &changes->items[i], i + 1, error))
            return false;
    if (changes->count > DIFFS_MAX)
        g_string_append_printf(page->out, "<p class=\"note\">%zu more definitions differ.</p>\n",
                               changes->count - DIFFS_MAX);
    return true;
}

/* That of the page's revision if it has the symbol, else the newest that has. */
static const struct symbol_state *state_for_commits(const struct revisions_page *page)
{
    const struct indexed_revision *picked = snapshot_revision(page->request->snapshot);
    const struct symbol_state *newest = NULL;
    VECTOR_FOREACH (const struct symbol_state, state, &page->history->states) {
        if (state->definitions.count && state->revision == picked)
            return state;
        newest = state->definitions.count ? state : newest;
    }
    return newest;
}

/* The rest of the page needs no history, so a failure here is only noted. */
static void write_commits(const struct revisions_page *page)
{
    GString *out = page->out;
    const struct symbol_state *state = state_for_commits(page);
    if (!state)
        return;
    const struct hashed_definition *definition = state->definitions.items;
    struct request about_file = *page->request;
    about_file.path = symbol_history_path(page->history, definition);
    html_markup(out, "<section id=\"symbol-commits\"><h2>Commits <small>that touched it in ");
    html_text(out, slice_of(about_file.path));
    html_markup(out, state->revision ? ", up to " : "");
    html_text(out, slice_of(state->revision ? state->revision->name : ""));
    html_markup(out, "</small></h2>\n");
    g_autoptr(GError) failure = NULL;
    g_autoptr(Log) log = symbol_history_commits(page->history, page->request->snapshot, state,
                                                definition, COMMITS_MAX, &failure);
    for (guint i = 0; log && i < log->commits->count; i++)
        commit_write_summary(out, &about_file, log_commit(log, i));
    const char *note = !log                ? failure->message
                       : log->is_cut_short ? "git ran out of time before it reached the oldest"
                       : log->commits->count == COMMITS_MAX ? "there may be older ones"
                                                            : NULL;
    if (note) {
        html_markup(out, log ? "<p class=\"note\">These are the newest: "
                             : "<p class=\"note\">They cannot be shown: ");
        html_text(out, slice_of(note));
        html_markup(out, ".</p>\n");
    }
    html_markup(out, "</section>\n");
}

bool page_revisions(const struct request *request, struct reply *reply, GError **error)
{
    const char *kind = request_argument(request, "kind");
    struct revisions_page page = {reply->body, request,
                                  .symbol = {request_argument(request, "name"),
                                             request->path_argument,
                                             kind ? kind_from_name(kind) : 0}};
    if (!page.symbol.name || (kind && !page.symbol.kind))
        return fail(error, ERROR_INVALID,
                    "this page needs a name, and takes a kind such as function");
    g_autoptr(SymbolHistory) history =
        followed_symbol_history(request, &page.symbol, FILES_READ_MAX, error);
    if (!(page.history = history) || !choose_sides(&page, error))
        return false;

    GString *out = page.out;
    g_autofree char *title = g_strconcat("Revisions of ", page.symbol.name, NULL);
    layout_begin(out, request, "entity symbol-history", title);
    html_markup(out, "<h1><a href=\"");
    url_route(out, request, "/entity");
    url_add(out, "name", page.symbol.name);
    link_finish(
        out, request, slice_of(page.symbol.name),
        " <span>revisions</span></h1>\n<section class=\"symbols\" id=\"symbol-revisions\">");
    symbol_revisions_write_changes(out, request, &page.symbol, history, CHANGES_SHOWN);
    symbol_revisions_write_form(out, request, &page.symbol, history, page.sides);
    html_markup(out, "</section>\n");
    if (!write_diffs(&page, error))
        return false;
    write_commits(&page);
    layout_end(out);
    return true;
}
