/* What other pages show of the symbols that share a name. */
#ifndef SEXTANT_WEB_HTML_ENTITY_LINKS_H
#define SEXTANT_WEB_HTML_ENTITY_LINKS_H

#include "query/symbols/lookup.h"
#include "web/http/reply.h"
#include "web/http/request.h"

struct entity_link {
    const char *name;
    uint64_t id;        /* the compiler's, or 0 */
    struct location at; /* by offset; its path may be NULL */
};

/* The page of an entity, or with id 0 of all that have the name. For an attribute. */
void entity_url(GString *out, const struct request *request, struct slice name, uint64_t id);

/* Appends the argument `at`, which narrows a name to what it means at a place; nothing if that has
 * no path. */
void entity_url_place(GString *out, struct location at);

/* The request's `at`, if `name` still stands there; else its path is NULL. Lasts as long as the
 * request. Leaves that file loaded. */
bool entity_read_place(const struct request *request, const char *name, struct location *at,
                       GError **error);

/* Reads the name in `argument`, with the request's `id` and `at`; and makes the lookup of that.
 * Both last as long as the request. */
bool entity_read_link(const struct request *request, const char *argument, struct entity_link *link,
                      struct lookup_request *asked, GError **error);

/* The page of a symbol, narrowed to `access` unless it is 0, and with what the request asks of the
 * imports. */
void entity_url_filtered(GString *out, const struct request *request,
                         const struct entity_link *link, unsigned access);

/* Where a click on a hit with an entity leads: to its definition, and from there to its page. */
void entity_url_of_hit(GString *out, const struct request *request, const struct hit *hit);

/* Redirects to a symbol's page, with `more` arguments, written as for an attribute. */
void entity_redirect(struct reply *reply, const struct request *request,
                     const struct entity_link *link, const char *more);

/* Redirects to the only definition that `asked` finds, or to its only declaration if it has none;
 * and to a choice if there are several, or the use is unsure. Does not jump if there is none, or if
 * `asked.at` is one of them. */
bool entity_jump(const struct request *request, struct reply *reply, struct lookup_request asked,
                 bool *has_jumped, GError **error);

/* For a name that found nothing. If it occurs nowhere, replaces the reply with
 * a "not found" page, where close names lead to `route`. */
bool entity_report_unknown_name(const struct request *request, struct reply *reply,
                                const char *name, const char *route, GError **error);

#endif
