#include "web/html/readme.h"

#include "snapshot/files.h"
#include "util/lines.h"
#include "util/path.h"
#include "web/http/html.h"
#include "web/http/url.h"

#include <cmark-gfm-core-extensions.h>
#include <stdlib.h>

/* Some Markdown takes the parser quadratic time, so a longer file is shown as text. */
enum { MARKDOWN_BYTES = 64 << 10, README_BYTES = 1 << 20, DEEPEST_HEADING = 6 };

static const struct indexed_file *find_readme(const file_vector *entries)
{
    static const char *const names[] = {"README.md", "README.markdown", "README", "README.txt",
                                        "README.rst"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        VECTOR_FOREACH (const struct indexed_file, entry, entries)
            if (g_ascii_strcasecmp(path_name(entry->path), names[i]) == 0 &&
                entry->size <= README_BYTES)
                return entry;
    }
    return NULL;
}

static void replace_with_children(cmark_node *node)
{
    for (cmark_node *child; (child = cmark_node_first_child(node));) {
        if (!cmark_node_insert_before(node, child))
            break;
    }
    cmark_node_free(node);
}

struct readme {
    const struct request *request;
    GHashTable *anchors; /* by name: how many headings have had it */
    GError *error;
};

/* As GitHub names it: in lower case, with hyphens for blanks, and without other signs. */
static void append_anchor(GString *anchor, cmark_node *heading)
{
    cmark_iter *nodes = cmark_iter_new(heading);
    while (cmark_iter_next(nodes) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(nodes);
        cmark_node_type type = cmark_node_get_type(node);
        if (type != CMARK_NODE_TEXT && type != CMARK_NODE_CODE)
            continue;
        for (const char *at = cmark_node_get_literal(node); *at; at = g_utf8_next_char(at)) {
            gunichar letter = *at == ' ' ? '-' : g_utf8_get_char(at);
            if (g_unichar_isalnum(letter) || g_unichar_ismark(letter) || letter == '-' ||
                letter == '_')
                g_string_append_unichar(anchor, g_unichar_tolower(letter));
        }
    }
    cmark_iter_free(nodes);
}

/* The page has its own first heading, and its own ids: a name, unlike an id, cannot take the place
 * of `tree` or `src`. */
static void fit_heading(struct readme *readme, cmark_node *heading)
{
    g_autoptr(GString) anchor = g_string_new(NULL);
    append_anchor(anchor, heading);
    guint before = GPOINTER_TO_UINT(g_hash_table_lookup(readme->anchors, anchor->str));
    g_hash_table_insert(readme->anchors, g_strdup(anchor->str), GUINT_TO_POINTER(before + 1));
    if (before)
        g_string_append_printf(anchor, "-%u", before);

    int level = MIN(cmark_node_get_heading_level(heading) + 1, DEEPEST_HEADING);
    g_autofree char *start = g_strdup_printf("<h%d id=\"readme-%s\"><a name=\"%s\"></a>", level,
                                             anchor->str, anchor->str);
    g_autofree char *end = g_strdup_printf("</h%d>", level);
    cmark_node *block = cmark_node_new(CMARK_NODE_CUSTOM_BLOCK);
    cmark_node_set_on_enter(block, start);
    cmark_node_set_on_exit(block, end);
    for (cmark_node *child; (child = cmark_node_first_child(heading));)
        if (!cmark_node_append_child(block, child))
            break;
    cmark_node_free(cmark_node_replace(heading, block) ? heading : block);
}

/* Appends our URL of the file or folder that a link names, if the index has it. A path that starts
 * with a slash starts at the README's project. */
static void append_target(struct readme *readme, GString *url, struct slice link)
{
    const struct request *request = readme->request;
    g_autofree char *written = g_uri_unescape_segment(link.data, link.data + link.length, NULL);
    if (!written || readme->error)
        return;
    g_autofree char *joined = g_build_filename("/",
                                               *written != '/'    ? request->path
                                               : request->project ? request->project
                                                                  : "",
                                               written, NULL);
    g_autofree char *absolute = g_canonicalize_filename(joined, "/");
    const char *path = absolute + 1;
    g_autoptr(file_vector) file = snapshot_file(request->snapshot, path, &readme->error);
    g_autoptr(file_vector) entries =
        file && !file->count ? snapshot_folder(request->snapshot, path, &readme->error) : NULL;
    if (!file || !(file->count || (entries && entries->count)))
        return;
    url_path(url, request, "/xref/", slice_of(path));
    html_markup(url, entries && *path ? "/" : "");
    url_end_plain(url, request);
}

/* A link to what the index lacks, such as an image, becomes text. */
static void fit_link(struct readme *readme, cmark_node *link)
{
    const char *written = cmark_node_get_url(link);
    bool is_external = g_uri_peek_scheme(written) || g_str_has_prefix(written, "//");
    g_autoptr(GString) url = g_string_new(is_external ? written : NULL);
    if (*written == '#')
        g_string_append_printf(url, written[1] ? "#readme-%s" : "#readme%s", written + 1);
    else if (!is_external)
        append_target(readme, url, (struct slice){written, strcspn(written, "?#")});
    if (url->len && !is_external && *written != '#')
        g_string_append(url, written + strcspn(written, "#"));
    if (url->len && cmark_node_first_child(link))
        cmark_node_set_url(link, url->str);
    else
        replace_with_children(link);
}

static void fit_into_page(struct readme *readme, cmark_node *document)
{
    cmark_iter *nodes = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(nodes)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(nodes);
        if (event != CMARK_EVENT_EXIT)
            continue;
        if (cmark_node_get_type(node) == CMARK_NODE_IMAGE) /* the index holds none */
            replace_with_children(node);
        else if (cmark_node_get_type(node) == CMARK_NODE_HEADING)
            fit_heading(readme, node);
        else if (cmark_node_get_type(node) == CMARK_NODE_LINK)
            fit_link(readme, node);
    }
    cmark_iter_free(nodes);
}

static bool write_markdown(GString *out, const struct request *request, struct slice text,
                           GError **error)
{
    /* The library keeps its extensions' state in globals. */
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    cmark_gfm_core_extensions_ensure_registered();

    cmark_parser *parser = cmark_parser_new(CMARK_OPT_VALIDATE_UTF8);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, text.data, text.length);
    cmark_node *document = cmark_parser_finish(parser);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct readme readme = {request, .anchors = anchors};
    fit_into_page(&readme, document);
    /* Without CMARK_OPT_UNSAFE, raw HTML and links that run scripts are dropped. */
    char *html =
        cmark_render_html(document, CMARK_OPT_DEFAULT, cmark_parser_get_syntax_extensions(parser));
    /* What may scroll sideways takes the focus, so that keys can scroll it. */
    g_autoptr(GRegex) scrolls = g_regex_new("<(pre|table)>", G_REGEX_RAW, 0, NULL);
    g_autofree char *focusable =
        g_regex_replace(scrolls, html, -1, 0, "<\\1 tabindex=\"0\">", 0, NULL);
    html_markup(out, focusable);
    free(html);
    cmark_node_free(document);
    cmark_parser_free(parser);
    if (readme.error)
        g_propagate_error(error, readme.error);
    return !readme.error;
}

bool readme_write(GString *out, const struct request *request, const file_vector *entries,
                  GError **error)
{
    const struct indexed_file *readme = find_readme(entries);
    if (!readme)
        return true;
    if (!source_load(request->source, request->snapshot, readme, error))
        return false;
    struct slice text = source_text(request->source);
    text = (struct slice){text.data + bom_length(text), text.length - bom_length(text)};

    html_markup(out, "<section id=\"readme\">\n<p class=\"caption\"><a href=\"");
    url_path(out, request, "/xref/", slice_of(readme->path));
    link_finish(out, request, slice_of(path_name(readme->path)), "</p>\n<article>\n");
    bool is_markdown = g_ascii_strncasecmp(path_name(readme->path), "README.m", 8) == 0;
    if (is_markdown && text.length <= MARKDOWN_BYTES) {
        if (!write_markdown(out, request, text, error))
            return false;
    } else {
        html_markup(out, "<pre class=\"plain\" tabindex=\"0\">");
        html_text(out, text);
        html_markup(out, "</pre>");
    }
    html_markup(out, "</article>\n</section>\n");
    return source_check(request->source, error);
}
