/* What other pages show of the entities that the compiler told apart. */
#ifndef SEXTANT_WEB_HTML_ENTITY_LINKS_H
#define SEXTANT_WEB_HTML_ENTITY_LINKS_H

#include "web/http/request.h"

/* The page of an entity, or with id 0 of all that have the name. For an attribute. */
void entity_url(GString *out, const struct request *request, struct slice name, uint64_t id);

/* The same, narrowed to `access` unless it is 0, and with what the request asks of the imports. */
void entity_url_filtered(GString *out, const struct request *request, const char *name, uint64_t id,
                         unsigned access);

/* Where a click on a hit with an entity leads: to its definition, and from there to its page. */
void entity_url_of_hit(GString *out, const struct request *request, const struct hit *hit);

/* Links that narrow a name or an entity to each access; `current` is of enum access, or 0. */
void entity_write_access_filter(GString *out, const struct request *request, const char *name,
                                uint64_t id, unsigned current);

/* Lists the entities that have `name`, with their counts. Writes nothing if there are none, or if
 * `name` is NULL or too common to count while a user waits. */
bool entity_write_choice(GString *out, const struct request *request, const char *name,
                         GError **error);

#endif
