#include "web/html/symbol_uses.h"

#include "query/symbols/lookup_order.h"
#include "util/path.h"
#include "web/html/assumed.h"
#include "web/html/excerpt.h"
#include "web/html/folded_list.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { FILES_PER_PAGE = 50, FILES_PER_GROUP = 10, FILES_READ_PER_GROUP = 300 };
enum { USES_PER_FILE = 20, USES_OF_ONE_FILE = 5000, FOLDERS_SHOWN = 12, FOLDERS_MAX = 500 };

static const char *const group_labels[] = {"All",   "Calls",     "Writes",
                                           "Reads", "Addresses", "Other uses"};

struct uses_page {
    GString *out;
    const struct request *request;
    const struct entity_link *link;
    struct lookup *lookup;
    const struct use_filter *filter;
    enum use_group chosen;
    struct slice under; /* a folder without its slash, or a file; empty for the whole tree */
    struct use_counts counts;
};

static size_t count_of(const struct use_count *count, enum use_group group)
{
    return count->sure[group] + count->unsure[group];
}

/* Leaves the URL open, for more arguments. */
static void open_link(const struct uses_page *page, enum use_group group, struct slice under)
{
    html_markup(page->out, "<a href=\"");
    entity_url_filtered(page->out, page->request, page->link, 0);
    if (group != USES_ALL)
        g_string_append_printf(page->out, "&amp;access=%s", use_group_name(group));
    html_markup(page->out, under.length ? "&amp;under=" : "");
    html_url_path(page->out, under);
}

/* Above the uses are facts that the reader has seen. */
static void close_link(const struct uses_page *page, bool is_current)
{
    url_close(page->out, page->request,
              is_current ? "#results\" aria-current=\"true\">" : "#results\">");
}

static void write_count(const struct uses_page *page, size_t count)
{
    html_markup(page->out, page->counts.is_upper_bound ? " <span class=\"count\">≤ "
                                                       : " <span class=\"count\">");
    html_count(page->out, count);
    html_markup(page->out, "</span>");
}

static void write_groups(const struct uses_page *page)
{
    html_markup(page->out, "<nav class=\"access\" aria-label=\"Access\"><h2>Uses</h2>\n");
    for (enum use_group group = 0; group < USE_GROUP_COUNT; group++) {
        size_t count = count_of(&page->counts.total, group);
        if (!count && group != USES_ALL && group != page->chosen)
            continue;
        open_link(page, group, page->under);
        close_link(page, group == page->chosen);
        html_markup(page->out, group_labels[group]);
        write_count(page, count);
        html_markup(page->out, "</a>\n");
    }
    html_markup(page->out, "</nav>\n");
}

/* A folder with its slash, or a file. */
struct folder_uses {
    struct slice path;
    size_t count;
};
DEFINE_VECTOR(folder_uses_vector, struct folder_uses)

static int compare_paths(const void *a, const void *b)
{
    return slice_compare(((const struct folder_uses *)a)->path,
                         ((const struct folder_uses *)b)->path);
}

static int compare_counts(const void *a, const void *b)
{
    size_t left = ((const struct folder_uses *)a)->count,
           right = ((const struct folder_uses *)b)->count;
    return (left < right) - (left > right);
}

/* The entries of the deepest folder that holds all the uses, the most used first. */
static folder_uses_vector *count_by_folder(const struct uses_page *page)
{
    g_autoptr(folder_uses_vector) files = folder_uses_vector_new();
    for (size_t i = 0; i < page->counts.files.count; i++) {
        const struct file_uses *uses = &page->counts.files.items[i];
        size_t count = count_of(&uses->count, page->chosen);
        if (count)
            *vector_push(files) = (struct folder_uses){slice_of(uses->file.path), count};
    }
    vector_sort(files, compare_paths);
    folder_uses_vector *entries = folder_uses_vector_new();
    size_t shared = files->count ? (size_t)path_shared_bytes(files->items->path.data,
                                                             vector_last(files)->path.data)
                                 : 0;
    VECTOR_FOREACH (struct folder_uses, file, files) {
        const char *slash = strchr(file->path.data + shared, '/');
        file->path.length = slash ? (size_t)(slash + 1 - file->path.data) : file->path.length;
        if (entries->count && slice_equal(vector_last(entries)->path, file->path))
            vector_last(entries)->count += file->count;
        else
            *vector_push(entries) = *file;
    }
    vector_sort(entries, compare_counts);
    return entries;
}

static void write_folders(const struct uses_page *page)
{
    GString *out = page->out;
    g_autoptr(folder_uses_vector) entries = count_by_folder(page);
    if (entries->count < 2 && !page->under.length)
        return;
    html_markup(out, "<nav class=\"folders\" aria-label=\"Folders\"><p>");
    open_link(page, page->chosen, slice_of(""));
    close_link(page, !page->under.length);
    html_markup(out, "All folders</a>");
    for (size_t start = 0, end = 0; start < page->under.length; start = end + 1) {
        end = MIN(start + strcspn(page->under.data + start, "/"), page->under.length);
        html_markup(out, " / ");
        open_link(page, page->chosen, (struct slice){page->under.data, end});
        close_link(page, end == page->under.length);
        html_text(out, (struct slice){page->under.data + start, end - start});
        html_markup(out, "</a>");
    }
    html_markup(out, "</p>");
    size_t skipped = page->under.length ? page->under.length + 1 : 0;
    VECTOR_KEEP(struct folder_uses, entry, entries, entry->path.length > skipped);
    for (struct folded_list list = folded_list(out, entries->count, FOLDERS_SHOWN, FOLDERS_MAX);
         folded_list_next(&list);) {
        g_assert(list.index < entries->count);
        const struct folder_uses *entry = &entries->items[list.index];
        open_link(page, page->chosen, entry->path);
        close_link(page, false);
        html_text(out, (struct slice){entry->path.data + skipped, entry->path.length - skipped});
        html_markup(out, "</a>");
        write_count(page, entry->count);
    }
    html_markup(out, "</nav>\n");
}

/* A browser would otherwise break it in the middle of a name. */
static void write_breakable_path(GString *out, const char *path)
{
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        html_text(out, (struct slice){path, (size_t)(slash + 1 - path)});
        html_markup(out, "<wbr>");
    }
    html_text(out, slice_of(path));
}

static void write_file(const struct uses_page *page, enum use_group group, const char *path,
                       hit_vector *hits)
{
    GString *out = page->out;
    size_t count = hits->count;
    hits->count = MIN(count, page->counts.files.count == 1 ? USES_OF_ONE_FILE : USES_PER_FILE);
    html_markup(out, "<tr><td class=\"f\"><a href=\"");
    url_path(out, page->request, "/xref/", slice_of(path));
    url_close(out, page->request, "\">");
    write_breakable_path(out, path);
    html_markup(out, "</a></td><td><code class=\"con\">");
    excerpt_write(out, page->request, path, hits, 0);
    html_markup(out, "</code>");
    if (count > hits->count && page->counts.files.count == 1) {
        g_string_append_printf(out, "<p class=\"hint\">These are the first %zu of %zu.</p>",
                               hits->count, count);
    } else if (count > hits->count) {
        open_link(page, group, slice_of(path));
        close_link(page, false);
        g_string_append_printf(out, "All %zu in this file</a>", count);
    }
    html_markup(out, "</td></tr>\n");
}

/* `start` counts the files twice: first for their sure uses, and then for the others. If those
 * were not counted apart, the first time shows both. */
static bool write_group(const struct uses_page *page, enum use_group group, size_t start,
                        size_t file_limit, GError **error)
{
    GString *out = page->out;
    struct source *source = page->request->source;
    const struct use_counts *counts = &page->counts;
    g_string_append_printf(out, "<section id=\"uses-%s\"><h3>%s", use_group_name(group),
                           group_labels[group]);
    write_count(page, count_of(&counts->total, group));
    if (counts->total.unsure[group])
        g_string_append_printf(out, " <small>· %zu unsure</small>", counts->total.unsure[group]);
    html_markup(out, "</h3>\n<table>\n");

    g_autoptr(hit_vector) hits = hit_vector_new();
    size_t next = start, shown = 0, read = 0;
    for (; next < 2 * counts->files.count; next++) {
        const struct file_uses *uses = &counts->files.items[next % counts->files.count];
        bool is_unsure = next >= counts->files.count;
        if (!(is_unsure ? uses->count.unsure : uses->count.sure)[group])
            continue;
        if (shown == file_limit || read++ == FILES_READ_PER_GROUP)
            break;
        if (!source_load(source, page->request->snapshot, &uses->file, error))
            return false;
        lookup_uses(page->lookup, source, page->filter, hits);
        VECTOR_KEEP(struct hit, hit, hits,
                    use_group_has(group, hit) &&
                        (counts->is_upper_bound || hit->is_unsure == is_unsure));
        shown += hits->count > 0;
        if (hits->count)
            write_file(page, group, uses->file.path, hits);
        if (!source_check(source, error))
            return false;
    }
    html_markup(out, "</table>\n");
    if (shown == 0)
        html_markup(out, "<p>The files on this page have none.</p>\n");
    if (next < 2 * counts->files.count) {
        html_markup(out, "<p>");
        open_link(page, group, page->under);
        g_string_append_printf(out, "&amp;start=%zu", next);
        close_link(page, false);
        html_markup(out, "More files</a></p>\n");
    }
    html_markup(out, "</section>\n");
    return true;
}

static void write_notes(const struct uses_page *page)
{
    const struct use_counts *counts = &page->counts;
    assumed_write_left_out(page->out, page->request, lookup_left_out(page->lookup),
                           !counts->is_upper_bound, lookup_is_unsettled(page->lookup));
    if (counts->is_upper_bound)
        html_markup(page->out,
                    "<p class=\"hint\">So many files have this name that the counts go by "
                    "its spelling. The lines are this symbol's, and a smaller folder "
                    "has exact counts.</p>\n");
    if (page->chosen == USES_WRITE && count_of(&counts->total, USES_ADDRESS))
        html_markup(page->out,
                    "<p class=\"hint\">A use that takes the address may write too.</p>\n");
    if (!count_of(&counts->total, page->chosen))
        html_markup(page->out, "<p>There is no such use.</p>\n");
}

static bool write_uses(const struct uses_page *page, GError **error)
{
    html_markup(page->out, "<div id=\"results\">\n");
    write_groups(page);
    write_folders(page);
    html_markup(page->out, "<div>\n");
    write_notes(page);
    const struct use_count *total = &page->counts.total;
    for (enum use_group group = USES_ALL + 1; group < USE_GROUP_COUNT; group++) {
        if (!count_of(total, group) || (page->chosen != USES_ALL && group != page->chosen))
            continue;
        bool is_alone =
            group == page->chosen || count_of(total, group) == count_of(total, USES_ALL);
        size_t start = group == page->chosen ? request_number(page->request, "start", 0, 0) : 0;
        if (!write_group(page, group, start, is_alone ? FILES_PER_PAGE : FILES_PER_GROUP, error))
            return false;
    }
    html_markup(page->out, "</div>\n</div>\n");
    return true;
}

static bool read_choices(struct uses_page *page, GError **error)
{
    const char *under = request_argument(page->request, "under");
    page->under = slice_of(under ? under + strspn(under, "/") : "");
    while (page->under.length && page->under.data[page->under.length - 1] == '/')
        page->under.length--;
    const char *access = request_argument(page->request, "access");
    while (access && strcmp(access, use_group_name(page->chosen)) != 0)
        if (++page->chosen == USE_GROUP_COUNT)
            return fail(error, ERROR_INVALID, "unknown access '%s'", access);
    return true;
}

static bool is_under(const char *path, struct slice under)
{
    return !under.length || (slice_starts_with(slice_of(path), under) &&
                             (!path[under.length] || path[under.length] == '/'));
}

/* In the order to show them. The caller owns the list; NULL is failure. */
static file_vector *choose_files(const struct uses_page *page, GError **error)
{
    bool is_by_heat = measured_sorts_hot(page->request);
    file_vector *files = is_by_heat ? lookup_files_by_heat(page->lookup, page->request->snapshot,
                                                           page->filter->covered, error)
                                    : file_vector_new();
    if (!is_by_heat)
        vector_append(files, lookup_files(page->lookup)->items, lookup_files(page->lookup)->count);
    if (files)
        VECTOR_KEEP(struct indexed_file, file, files, is_under(file->path, page->under));
    return files;
}

bool symbol_write_uses(GString *out, const struct symbol_subject *subject, size_t *file_count,
                       GError **error)
{
    struct snapshot *snapshot = subject->request->snapshot;
    struct uses_page page = {out, subject->request, &subject->link, .filter = &subject->filter};
    if (!read_choices(&page, error))
        return false;
    g_autoptr(Lookup) lookup = page.lookup = lookup_new(snapshot, &subject->asked, error);
    g_autoptr(file_vector) files = lookup ? choose_files(&page, error) : NULL;
    if (!files)
        return false;
    *file_count = lookup_files(lookup)->count;
    bool ok = lookup_count_uses(lookup, snapshot, files, page.filter, &page.counts, error) &&
              write_uses(&page, error);
    vector_release(&page.counts.files);
    return ok;
}
