/* What a symbol's page says above its uses. */
#ifndef SEXTANT_WEB_HTML_SYMBOL_FACTS_H
#define SEXTANT_WEB_HTML_SYMBOL_FACTS_H

#include "query/symbols/use_counts.h"
#include "web/html/entity_links.h"

/* What a page is about. It borrows everything. */
struct symbol_subject {
    const struct request *request;
    struct entity_link link;     /* to the page */
    struct lookup_request asked; /* for its uses */
    struct use_filter filter;
};

/* Rows of a <dl>: its signature, comment, places, relatives and layout. */
void symbol_write_facts(GString *out, const struct request *request,
                        const struct entity_info *info);

/* A list of symbols, each with links to its page and to its first place. */
void symbol_write_choices(GString *out, const struct request *request,
                          const entity_info_vector *infos);

/* A list of the definitions of each, or else of its declarations. */
void symbol_write_definitions(GString *out, const struct request *request,
                              const entity_info_vector *infos);

#endif
