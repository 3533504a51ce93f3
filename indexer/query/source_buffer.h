/* A source from bytes that the index does not hold, such as an old revision. It is apart from
 * source.h because it brings in the parser, which lookups must not link. */
#ifndef SEXTANT_QUERY_SOURCE_BUFFER_H
#define SEXTANT_QUERY_SOURCE_BUFFER_H

#include "query/source.h"

/* Like source_load, but analyses `text` now, in the language of `path`. A NUL must follow it. */
void source_load_buffer(struct source *source, struct query *query, const char *path,
                        struct slice text);

#endif
