#include "query/files/repositories.h"
#include "snapshot/revisions.h"
#include "snapshot/source_buffer.h"
#include "util/path.h"
#include "web/html/history/commits.h"
#include "web/html/history/diff_table.h"
#include "web/html/history/revision_choice.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

static const char *const argument_names[SIDE_COUNT] = {"r1", "r2"};

struct comparison {
    const struct request *request;
    /* The old one is NULL before the file began, the new one for the indexed text. */
    struct revision *revisions[SIDE_COUNT];
    char *text_urls[SIDE_COUNT]; /* NULL where a side has no text */
    enum diff_format format;
    bool is_whole;
};

/* Of the revisions that are listed before `later`, the last that the file's repository is part of.
 * `earlier` stays NULL if there is none. */
static bool read_earlier_indexed(const struct request *request, const char *path, const char *later,
                                 struct revision **earlier, GError **error)
{
    const struct indexed_revision *each = snapshot_find_revision(request->snapshot, later, error);
    if (!each)
        return false;
    bool has_history = query_has_history(request->snapshot, path);
    while (each > snapshot_revisions(request->snapshot, NULL)->items) {
        struct snapshot *other = snapshot_open_revision(request->snapshot, --each, error);
        if (!other)
            return false;
        bool has_repository = !has_history || query_has_history(other, path);
        snapshot_free(other);
        if (has_repository)
            return (*earlier = revision_choice_find(request, path, each->name, error)) != NULL;
    }
    return true;
}

static bool read_earlier(struct comparison *comparison, const char *path, GError **error)
{
    const struct request *request = comparison->request;
    const struct revision *later = comparison->revisions[SIDE_NEW];
    struct revision **earlier = &comparison->revisions[SIDE_OLD];
    if (later->indexed_as)
        return read_earlier_indexed(request, path, later->indexed_as, earlier, error);
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, path, error);
    return history && file_history_revision_before(history, later, earlier, error);
}

/* An argument is a commit's id or an indexed revision's name, perhaps after "/PATH@" as OpenGrok
 * writes it. */
static bool read_side(struct comparison *comparison, enum side side, GError **error)
{
    const struct request *request = comparison->request;
    const char *argument = request_argument(request, argument_names[side]);
    if (!argument) {
        comparison->text_urls[side] =
            side == SIDE_NEW ? commit_text_url(request, request->path, NULL) : NULL;
        return true;
    }
    const char *at =
        snapshot_find_revision(request->snapshot, argument, NULL) ? NULL : strrchr(argument, '@');
    const char *start = argument + (*argument == '/');
    g_autofree char *path = at ? g_strndup(start, (size_t)(at - start)) : g_strdup(request->path);
    comparison->revisions[side] =
        revision_choice_find(request, path, at ? at + 1 : argument, error);
    if (!comparison->revisions[side] || (side == SIDE_NEW && !comparison->revisions[SIDE_OLD] &&
                                         !read_earlier(comparison, path, error)))
        return false;
    for (enum side each = SIDE_OLD; each <= side; each++) {
        const struct revision *revision = comparison->revisions[each];
        if (revision && !revision->withheld && !revision->is_absent && !comparison->text_urls[each])
            comparison->text_urls[each] = commit_text_url(
                request, path, revision->indexed_as ? revision->indexed_as : revision->commit->id);
    }
    return true;
}

static void write_option(GString *out, const struct comparison *comparison, const char *label,
                         enum diff_format format, bool is_whole, bool is_current)
{
    const struct request *request = comparison->request;
    html_markup(out, "<a href=\"");
    url_path(out, request, "/diff/", slice_of(request->path));
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
        url_pass_on(out, request, argument_names[side]);
    url_add(out, "format", (char[]){(char)format, '\0'});
    url_add_number(out, "full", is_whole);
    url_end(out, request);
    g_string_append_printf(out, "\"%s>%s</a>", is_current ? " aria-current=\"page\"" : "", label);
}

static void write_bar(GString *out, const struct comparison *comparison, const struct diff *diff)
{
    layout_path_bar_begin(out, comparison->request);
    diff_write_tally(out, diff);
    html_markup(out, "<span class=\"views\">");
    enum diff_format format = comparison->format;
    bool is_whole = comparison->is_whole;
    write_option(out, comparison, "Side by side", DIFF_SIDE_BY_SIDE, is_whole,
                 format == DIFF_SIDE_BY_SIDE);
    write_option(out, comparison, "Unified", DIFF_UNIFIED, is_whole, format == DIFF_UNIFIED);
    html_markup(out, "</span>");
    write_option(out, comparison, is_whole ? "Changes only" : "Whole file", format, !is_whole,
                 false);
    const struct revision *new = comparison->revisions[SIDE_NEW];
    if (!new || !new->is_absent)
        commit_write_links(out, comparison->request, new ? new->commit->id : NULL, TAB_DIFF);
    layout_path_bar_end(out);
}

/* The oldest commit of a shallow clone would seem to add the whole file. */
static bool lacks_parent(const struct comparison *comparison)
{
    const struct revision *new = comparison->revisions[SIDE_NEW];
    return !comparison->revisions[SIDE_OLD] && new && !new->indexed_as &&new->commit->is_boundary;
}

static void write_sides(GString *out, const struct comparison *comparison)
{
    const struct revision *new = comparison->revisions[SIDE_NEW];
    bool is_one_commit = !request_argument(comparison->request, "r1") && new && !new->indexed_as;
    const char *labels[] = {is_one_commit ? "Parent" : "From", is_one_commit ? "Commit" : "To"};
    static const char *const absent[] = {"Nothing: the file's history starts here",
                                         "The indexed text"};
    html_markup(out, "<dl class=\"sides\">\n");
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        g_string_append_printf(out, "<dt>%s</dt><dd>", labels[side]);
        const struct revision *revision = comparison->revisions[side];
        if (revision && revision->indexed_as) {
            html_markup(out, "<span class=\"tag\">");
            html_text(out, slice_of(revision->indexed_as));
            html_markup(out, "</span>");
        }
        if (revision && revision->is_absent)
            html_markup(out, "No such file");
        else if (revision)
            commit_write_summary(out, comparison->request, revision->commit);
        else
            html_markup(out, lacks_parent(comparison) ? "Not in this shallow clone" : absent[side]);
        if (comparison->text_urls[side])
            g_string_append_printf(out, " <a class=\"text\" href=\"%s\">%s</a>",
                                   comparison->text_urls[side],
                                   side == SIDE_OLD ? "Text before" : "Text after");
        html_markup(out, "</dd>\n");
    }
    html_markup(out, "</dl>\n");
}

/* The commit still has a page, since annotations lead here. */
static void write_without_diff(GString *out, const struct comparison *comparison, const char *words,
                               const char *reason)
{
    layout_path_bar_begin(out, comparison->request);
    commit_write_links(out, comparison->request, NULL, TAB_DIFF);
    layout_path_bar_end(out);
    write_sides(out, comparison);
    html_markup(out, "<p class=\"note\">");
    html_markup(out, words);
    html_text(out, slice_of(reason));
    html_markup(out, ".</p>\n");
    layout_end(out);
}

/* `source` gets the text of a revision; without one, an empty text. */
static bool load_revision(const struct request *request, const struct revision *revision,
                          struct source *source, GError **error)
{
    g_autoptr(GBytes) text =
        revision ? revision_choice_text(request, revision, error) : g_bytes_new_static("", 0);
    if (text)
        source_load_buffer(source, request->snapshot, request->path, slice_of_gbytes(text));
    return text != NULL;
}

static bool write_page(struct reply *reply, const struct comparison *comparison, GError **error)
{
    GString *out = reply->body;
    const struct request *request = comparison->request;
    const struct revision *old = comparison->revisions[SIDE_OLD];
    const struct revision *new = comparison->revisions[SIDE_NEW];
    g_autofree char *title = g_strconcat("Changes to ", path_name(request->path), NULL);
    layout_begin(out, request, "diff", title);
    const char *withheld = old && old->withheld ? old->withheld : new ? new->withheld : NULL;
    if (withheld) {
        write_without_diff(out, comparison, "The changes are withheld: the file then had a name ",
                           withheld);
        return true;
    }
    if (lacks_parent(comparison)) {
        write_without_diff(out, comparison, "What this commit changed is not known: ",
                           "the clone is shallow, and lacks its parent");
        return true;
    }
    g_autoptr(Source) before = source_new();
    if (!load_revision(request, old, before, error) ||
        (new && !load_revision(request, new, request->source, error)))
        return false;
    g_autoptr(Diff) diff =
        diff_new(source_text(before), source_text(request->source), git_deadline(), error);
    if (!diff)
        return false;

    write_bar(out, comparison, diff);
    write_sides(out, comparison);
    if (diff->hunks->count == 0)
        html_markup(out, "<p class=\"note\">No line differs, line ends aside.</p>\n");
    diff_table_write(&(struct diff_table){
        out, diff, comparison->format, comparison->is_whole, .anchor = "",
        .sides = {{out, reply, request, before, .text_url = comparison->text_urls[SIDE_OLD]},
                  {out, reply, request, request->source, !new,
                   .text_url = comparison->text_urls[SIDE_NEW]}}});
    layout_end(out);
    return source_check(request->source, error);
}

/* A file that the snapshot lacks is shown in the later of the revisions that have it. */
static bool answer(struct reply *reply, const struct comparison *comparison, GError **error)
{
    const struct request *request = comparison->request;
    const struct revision *new = comparison->revisions[SIDE_NEW];
    const struct revision *held = new &&new->is_absent ? comparison->revisions[SIDE_OLD] : new;
    return revision_choice_redirect(request, held, reply, error) &&
           (reply->location->len ||
            (request_load_file(request, error) && write_page(reply, comparison, error)));
}

static enum diff_format read_format(const struct request *request)
{
    const char *letter = request_argument(request, "format");
    switch (letter ? *letter : DIFF_SIDE_BY_SIDE) {
    case 't': /* OpenGrok's "traditional" */
    case DIFF_UNIFIED:
        return DIFF_UNIFIED;
    case DIFF_OLD:
    case DIFF_NEW:
        return (enum diff_format)letter[0];
    default:
        return DIFF_SIDE_BY_SIDE;
    }
}

bool page_diff(const struct request *request, struct reply *reply, GError **error)
{
    if (!request_argument(request, "r1") && !request_argument(request, "r2"))
        return fail(error, ERROR_INVALID, "choose what to compare with r1, r2 or both");
    struct comparison comparison = {.request = request,
                                    .format = read_format(request),
                                    .is_whole = request_number(request, "full", 0, 0) > 0};
    bool ok = read_side(&comparison, SIDE_OLD, error) && read_side(&comparison, SIDE_NEW, error) &&
              answer(reply, &comparison, error);
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        g_clear_pointer(&comparison.revisions[side], revision_free);
        g_free(comparison.text_urls[side]);
    }
    return ok;
}
