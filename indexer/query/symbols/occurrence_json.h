/* An occurrence as scripts see it; docs/commands.md lists the fields. The caller owns each
 * result. */
#ifndef SEXTANT_QUERY_SYMBOLS_OCCURRENCE_JSON_H
#define SEXTANT_QUERY_SYMBOLS_OCCURRENCE_JSON_H

#include "snapshot/source.h"

#include <jansson.h>

/* `hit` is in `source`, the loaded file at `path`. */
json_t *occurrence_json(struct source *source, const char *path, const struct hit *hit);

/* A line that `grep` or `search` shows: a match, whose first hit is `hit`; else context; or, with
 * the number 0, a file that matches as a whole. */
json_t *line_json(const char *path, struct line line, const struct hit *hit);

/* The arrays of the fields `conditions` and `access`. */
json_t *conditions_json(struct source *source, uint32_t offset);
json_t *access_json(unsigned access);

/* A string with U+FFFD for each byte that is not UTF-8; null for NULL. */
json_t *text_json(struct slice text);
json_t *string_json(const char *text);

/* Sets `path`, and also `path_bytes` if the path is not UTF-8. */
void path_json_set(json_t *object, const char *path);

#endif
