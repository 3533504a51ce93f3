#include "web/html/readme.h"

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

/* The index holds no images, and the page has its own first heading. */
static void fit_into_page(cmark_node *document)
{
    cmark_iter *nodes = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(nodes)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(nodes);
        if (event != CMARK_EVENT_EXIT)
            continue;
        if (cmark_node_get_type(node) == CMARK_NODE_IMAGE)
            replace_with_children(node);
        else if (cmark_node_get_type(node) == CMARK_NODE_HEADING)
            cmark_node_set_heading_level(
                node, MIN(cmark_node_get_heading_level(node) + 1, DEEPEST_HEADING));
    }
    cmark_iter_free(nodes);
}

static void write_markdown(GString *out, struct slice text)
{
    /* The library keeps its extensions' state in globals. */
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    cmark_gfm_core_extensions_ensure_registered();

    cmark_parser *parser = cmark_parser_new(CMARK_OPT_VALIDATE_UTF8);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, text.data, text.length);
    cmark_node *document = cmark_parser_finish(parser);
    fit_into_page(document);
    /* Without CMARK_OPT_UNSAFE, raw HTML and links that run scripts are dropped. */
    char *html =
        cmark_render_html(document, CMARK_OPT_DEFAULT, cmark_parser_get_syntax_extensions(parser));
    html_markup(out, html);
    free(html);
    cmark_node_free(document);
    cmark_parser_free(parser);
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
        write_markdown(out, text);
    } else {
        html_markup(out, "<pre class=\"plain\">");
        html_text(out, text);
        html_markup(out, "</pre>");
    }
    html_markup(out, "</article>\n</section>\n");
    return source_check(request->source, error);
}
