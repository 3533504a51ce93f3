/* The `assume` argument, which any page takes: the tree as one target's compiler sees it. */
#ifndef SEXTANT_WEB_HTML_ASSUMED_H
#define SEXTANT_WEB_HTML_ASSUMED_H

#include "web/http/reply.h"
#include "web/http/request.h"

/* The choice of assumptions for the site's bar, which asks for the same page again. */
void assumed_write_choice(GString *out, const struct request *request);

/* Says what the assumptions left out, if anything. */
void assumed_write_left_out(GString *out, const struct request *request, size_t count,
                            bool is_exact, bool is_unsettled);

/* The #if conditions around a hit of request->source, and those of including its file. */
void assumed_write_conditions(GString *out, const struct request *request, const struct hit *hit);

#endif
