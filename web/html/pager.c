#include "web/html/pager.h"

#include "web/html/form.h"
#include "web/http/html.h"
#include "web/http/url.h"

#define DEFAULT_PAGE_SIZE 25

enum { MAX_PAGE_SIZE = 1000, NEIGHBOURS_SHOWN = 2 };

struct links {
    GString *out;
    const struct request *request;
    const struct search_request *search;
    guint page_size;
};

struct pager pager_read(const struct request *request)
{
    guint page_size = request_number(request, "n", 1, DEFAULT_PAGE_SIZE);
    return (struct pager){.page_size = MIN(page_size, MAX_PAGE_SIZE),
                          .start = request_number(request, "start", 0, 0)};
}

bool pager_has_own_size(const struct request *request)
{
    return pager_read(request).page_size != DEFAULT_PAGE_SIZE;
}

void pager_set_total(struct pager *pager, struct search_total total)
{
    pager->total = total.files;
    pager->is_exact = total.is_exact;
    pager->start = MIN(pager->start, total.files);
    pager->end = MIN(pager->start + pager->page_size, total.files);
}

static void open_link(const struct links *links, guint start, const char *attributes)
{
    g_autofree char *place = g_strdup_printf(
        "%s&amp;start=%u",
        pager_has_own_size(links->request) ? "" : "&amp;n=" G_STRINGIFY(DEFAULT_PAGE_SIZE), start);
    form_open_link(links->out, links->request, links->search, place, attributes);
}

static void write_page_numbers(const struct links *links, struct pager pager)
{
    guint last = (pager.total - 1) / pager.page_size;
    guint current = pager.start / pager.page_size;
    bool in_gap = false;

    for (guint page = 0; page <= last; page++) {
        bool is_near = page + NEIGHBOURS_SHOWN >= current && page <= current + NEIGHBOURS_SHOWN;
        bool is_shown = is_near || page == 0 || page == last;
        if (is_shown) {
            bool is_current = page == current && pager.start < pager.end;
            open_link(links, page * pager.page_size, is_current ? " aria-current=\"page\"" : "");
            html_number(links->out, page + 1);
            html_markup(links->out, "</a>\n");
        } else if (!in_gap) {
            html_markup(links->out, "<span>…</span>\n");
        }
        in_gap = !is_shown;
    }
    if (!pager.is_exact)
        html_markup(links->out, "<span>…</span>\n");
}

void pager_write(GString *out, const struct request *request, const struct search_request *search,
                 struct pager pager)
{
    if (pager.end - pager.start == pager.total)
        return;
    struct links links = {out, request, search, pager.page_size};

    html_markup(out, "<nav class=\"pager\" aria-label=\"Pages\">\n");
    if (pager.start > 0) {
        open_link(&links, pager.start - MIN(pager.start, pager.page_size), " rel=\"prev\"");
        html_markup(out, "Previous</a>\n");
    }
    write_page_numbers(&links, pager);
    if (pager.end < pager.total) {
        open_link(&links, pager.end, " rel=\"next\"");
        html_markup(out, "Next</a>\n");
    }
    html_markup(out, "</nav>\n");
}
