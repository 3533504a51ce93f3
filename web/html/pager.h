/* The range of a search's files that one page shows, and the links to the others. */
#ifndef SEXTANT_WEB_HTML_PAGER_H
#define SEXTANT_WEB_HTML_PAGER_H

#include "query/search/search.h"
#include "web/http/request.h"

struct pager {
    guint total, page_size;
    bool is_exact;    /* otherwise the total is the least that it can be */
    guint start, end; /* equal for a page past the last */
};

/* From the arguments `n` and `start`. */
struct pager pager_read(const struct request *request);
bool pager_has_own_size(const struct request *request);
void pager_set_total(struct pager *pager, struct search_total total);

/* Writes nothing if the page holds every file. */
void pager_write(GString *out, const struct request *request, const struct search_request *search,
                 struct pager pager);

#endif
