#include "web/html/history/file_diffs.h"

#include "measure/measures.h"
#include "snapshot/files.h"
#include "web/html/history/commits.h"
#include "web/html/layout.h"
#include "web/html/project_choice.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* Past either, a file's diff is behind a link. */
enum { DIFFS_MAX = 100, DIFF_LINES_MAX = 5000 };

struct file_writer {
    const struct file_diffs *diffs;
    struct source *sources[SIDE_COUNT];
    const char **revision_names; /* for each file */
    size_t diff_count, line_count;
};

char *file_diffs_anchor(guint file, enum side side, uint32_t line)
{
    return g_strdup_printf("f%u-%s%u", file, side == SIDE_OLD ? "o" : "", line);
}

static void add_anchors(const struct file_diffs *diffs, guint number, const struct diff *diff)
{
    VECTOR_FOREACH (const struct hunk, hunk, diff->hunks)
        for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
            for (uint32_t i = 1; i <= hunk->count[side]; i++)
                g_hash_table_add(diffs->anchors,
                                 file_diffs_anchor(number, side, hunk->start[side] + i));
}

static const char *status_of(const struct changeset_file *file)
{
    return !file->paths[SIDE_OLD]                           ? "added"
           : !file->paths[SIDE_NEW]                         ? "deleted"
           : file->paths[SIDE_OLD] == file->paths[SIDE_NEW] ? "changed"
                                                            : "renamed";
}

static void write_path(GString *out, const struct changeset_file *file)
{
    if (file->paths[SIDE_OLD] && changeset_file_path(file) != file->paths[SIDE_OLD]) {
        html_markup(out, "<bdi>");
        html_text(out, slice_of(file->paths[SIDE_OLD]));
        html_markup(out, "</bdi> → ");
    }
    html_markup(out, "<bdi>");
    html_text(out, slice_of(changeset_file_path(file)));
    html_markup(out, "</bdi>");
}

/* The page that lists one side's text; NULL if there is none. The caller owns it. */
static char *text_url(const struct request *request, const struct changeset_file *file,
                      enum side side)
{
    bool has_page = file->paths[side] && file->present_path && file->is_in_history;
    return has_page ? commit_text_url(request, file->present_path, file->commits[side]) : NULL;
}

static void write_heading(const struct file_writer *writer, guint number, const struct diff *diff,
                          char *const urls[SIDE_COUNT])
{
    const struct request *request = writer->diffs->request;
    const struct changeset_file *file = &writer->diffs->files->files.items[number];
    GString *out = writer->diffs->sections;
    g_string_append_printf(
        out, "<section class=\"file-diff\" id=\"f%u\">\n<div class=\"file-bar\"><h3>", number);
    write_path(out, file);
    html_markup(out, "</h3><p>");
    diff_write_tally(out, diff);
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
        if (urls[side])
            g_string_append_printf(out, " <a href=\"%s\">%s</a>", urls[side],
                                   side == SIDE_OLD ? "Before" : "After");
    if (file->present_path) {
        html_markup(out, " <a href=\"");
        url_path(out, request, "/history/", slice_of(file->present_path));
        url_close(out, request, "\">History</a>");
    } else {
        html_markup(out, " <a href=\"");
        commit_url(out, request, "/xref/", changeset_file_path(file),
                   writer->revision_names[number]);
        url_close(out, request, "\">In ");
        html_text(out, slice_of(writer->revision_names[number]));
        html_markup(out, "</a>");
    }
    html_markup(out, "</p></div>\n");
}

/* Where the commit's text is still the indexed one, its names can lead to just what they mean. */
static bool is_indexed_text(const struct request *request, const struct changeset_file *file,
                            struct source *source)
{
    return file->present_path &&
           source_load_path(request->source, request->snapshot, file->present_path, NULL) &&
           slice_equal(source_text(request->source), source_text(source));
}

static void write_section(const struct file_writer *writer, guint number, const struct diff *diff)
{
    const struct file_diffs *diffs = writer->diffs;
    const struct changeset_file *file = &diffs->files->files.items[number];
    struct request about = *diffs->request;
    about.path = file->present_path ? file->present_path : "";
    g_autofree char *project = project_choice_of_path(&about);
    about.project = project;
    g_autofree char *anchor = g_strdup_printf("f%u-", number);
    bool has_both = file->paths[SIDE_OLD] && file->paths[SIDE_NEW];
    struct diff_table table = {
        diffs->sections, diff, has_both ? diffs->format : DIFF_UNIFIED, .anchor = anchor,
        .has_coverage = source_measures(writer->sources[SIDE_NEW])->coverage.lines.count > 0};
    char *urls[SIDE_COUNT];
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        urls[side] = text_url(&about, file, side);
        table.sides[side] = (struct code_writer){table.out, NULL, &about, writer->sources[side],
                                                 .text_url = urls[side]};
    }
    table.sides[SIDE_NEW].is_indexed = is_indexed_text(&about, file, writer->sources[SIDE_NEW]);
    write_heading(writer, number, diff, urls);
    diff_table_write(&table);
    html_markup(table.out, "</section>\n");
    add_anchors(diffs, number, diff);
    g_free(urls[SIDE_OLD]);
    g_free(urls[SIDE_NEW]);
}

/* `diff` is NULL if it was not made. */
static void write_row(const struct file_writer *writer, guint number, const struct diff *diff,
                      bool is_shown)
{
    const struct changeset_file *file = &writer->diffs->files->files.items[number];
    GString *out = writer->diffs->list;
    bool is_held = file->present_path || writer->revision_names[number];
    bool is_link = is_held && !file->obstacle && (!diff || diff->hunks->count);
    g_string_append_printf(
        out, "<tr><td class=\"change\"><span class=\"%s\">%s</span></td><td class=\"what\">",
        status_of(file), status_of(file));
    if (is_link) {
        html_markup(out, "<a href=\"");
        if (!is_shown) {
            html_markup(out, writer->diffs->page_url);
            url_add(out, "file", changeset_file_path(file));
            url_end(out, writer->diffs->request);
        }
        g_string_append_printf(out, "#f%u\">", number);
    }
    write_path(out, file);
    html_markup(out, is_link ? "</a></td><td class=\"remark\">" : "</td><td class=\"remark\">");
    if (file->obstacle)
        g_string_append_printf(out, "It %s", text_obstacle_words(file->obstacle));
    else if (!is_held)
        html_markup(out, file->paths[SIDE_NEW] ? "Since deleted; no indexed revision holds its text"
                                               : "No indexed revision holds its text");
    else if (diff)
        diff_write_tally(out, diff);
    html_markup(out, "</td></tr>\n");
}

static bool write_file(struct file_writer *writer, guint number, GError **error)
{
    const struct file_diffs *diffs = writer->diffs;
    struct changeset_file *file = &diffs->files->files.items[number];
    bool is_wanted = diffs->only ? strcmp(diffs->only, changeset_file_path(file)) == 0
                                 : writer->diff_count < DIFFS_MAX &&
                                       g_get_monotonic_time() < diffs->files->deadline;
    is_wanted &= file->present_path || writer->revision_names[number];
    if (is_wanted && !changeset_file_load(diffs->files, file, writer->sources, error))
        return false;
    g_autoptr(Diff) diff = NULL;
    if (is_wanted && !file->obstacle) {
        writer->diff_count++;
        diff = diff_new(source_text(writer->sources[SIDE_OLD]),
                        source_text(writer->sources[SIDE_NEW]), git_deadline(), error);
        if (!diff)
            return false;
    }
    bool is_shown =
        diff && (diffs->only ||
                 (diff->hunks->count && writer->line_count + diff_size(diff) <= DIFF_LINES_MAX));
    if (is_shown) {
        writer->line_count += diff_size(diff);
        write_section(writer, number, diff);
    }
    write_row(writer, number, diff, is_shown);
    return !is_shown || source_check(writer->sources[SIDE_NEW], error);
}

bool file_diffs_write(const struct file_diffs *diffs, GError **error)
{
    size_t count = diffs->files->files.count;
    g_autoptr(Source) old = source_new();
    g_autoptr(Source) new = source_new();
    g_autofree const char **revision_names = g_new0(const char *, count + 1);
    struct file_writer writer = {diffs, {old, new}, .revision_names = revision_names};
    if (!changeset_find_revisions(diffs->files, revision_names, error))
        return false;
    html_markup(diffs->list, "<table id=\"files\" class=\"changes\">\n");
    for (guint i = 0; i < count; i++)
        if (!write_file(&writer, i, error))
            return false;
    html_markup(diffs->list, "</table>\n");
    return true;
}
