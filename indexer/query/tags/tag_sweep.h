/* Reads the tags of many names, each file once for a whole batch of them. Private to query/. */
#ifndef SEXTANT_QUERY_TAGS_TAG_SWEEP_H
#define SEXTANT_QUERY_TAGS_TAG_SWEEP_H

#include "query/tags/tag.h"

/* Does as tags_of_names for `names` (strings, in order); the pattern does not count. With
 * `may_be_made`, a name counts as defined also if only a macro's expansion defines it. */
bool tag_sweep(struct query *query, const struct tag_request *request, const GPtrArray *names,
               bool may_be_made, GError **error);

#endif
