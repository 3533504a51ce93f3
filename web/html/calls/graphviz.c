#include "web/html/calls/graphviz.h"

#include "util/process.h"
#include "web/html/calls/call_rows.h"
#include "web/http/html.h"
#include "web/http/url.h"

#include <sys/mman.h>
#include <unistd.h>

enum { LAYOUT_SECONDS = 3, POLL_MILLISECONDS = 100 };

static char *link_of(const struct call_node *node, const void *request)
{
    GString *url = g_string_new(NULL);
    call_url(url, request, "/entity?name=", node);
    url_end_plain(url, request);
    return g_string_free(url, FALSE);
}

struct call_drawing graphviz_drawing(GString *dot, const struct request *request)
{
    return (struct call_drawing){dot, link_of, request};
}

/* The input is a file, so that writing it cannot block. */
static bool lay_out(const GString *dot, GString *svg)
{
    static const char *const command[] = {"dot",
                                          "-Tsvg",
                                          "-Gbgcolor=transparent",
                                          "-Gnodesep=0.15",
                                          "-Granksep=0.3",
                                          "-Nfontname=Courier",
                                          "-Nfontsize=10",
                                          "-Nheight=0.3",
                                          "-Efontname=Courier",
                                          "-Efontsize=9",
                                          "-Earrowsize=0.7",
                                          NULL};
    struct child child = {.pipes = {-1, -1}, .output = {svg}};
    int input = memfd_create("graph", MFD_CLOEXEC);
    bool is_started =
        input >= 0 && pwrite(input, dot->str, dot->len, 0) == (ssize_t)dot->len &&
        g_spawn_async_with_pipes_and_fds("/", command, NULL,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                             G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_CLOEXEC_PIPES,
                                         NULL, NULL, input, -1, -1, NULL, NULL, 0, &child.pid, NULL,
                                         &child.pipes[CHILD_STDOUT], NULL, NULL);
    if (input >= 0)
        close(input);
    int64_t deadline = g_get_monotonic_time() + LAYOUT_SECONDS * G_TIME_SPAN_SECOND;
    while (is_started && !child_is_done(&child) && g_get_monotonic_time() < deadline)
        children_read(&child, 1, POLL_MILLISECONDS);
    return is_started && child_reap(&child) == 0;
}

void graphviz_write(GString *out, const GString *dot)
{
    g_autoptr(GString) svg = g_string_new(NULL);
    const char *start = lay_out(dot, svg) ? strstr(svg->str, "<svg") : NULL;
    if (!start)
        return;
    html_markup(out,
                "<figure class=\"graph\" tabindex=\"0\" aria-label=\"The same calls as a graph\">");
    g_string_append(out, start);
    html_markup(out, "</figure>\n");
}
