/* Between byte offsets and the protocol's positions: lines from 0, and columns in UTF-16 units. A
 * byte that is not UTF-8 is one unit, as it is to an editor that reads the file as Latin-1. */
#ifndef SEXTANT_LSP_POSITIONS_H
#define SEXTANT_LSP_POSITIONS_H

#include "snapshot/source.h"

#include <jansson.h>

/* A position past the end of its line, or of the text, means that end. Fails with ERROR_INVALID
 * on anything but a position. */
bool position_offset(const json_t *position, struct slice text, size_t *offset, GError **error);

/* Measures in one loaded source. It goes on from the last place, so that a long line with many
 * hits is counted once. All but `source` starts as zero. */
struct ruler {
    struct source *source;
    uint32_t line, offset, units;
};

/* The caller owns each result. */
json_t *ruler_range(struct ruler *ruler, uint32_t start, uint32_t end);
json_t *ruler_hit(struct ruler *ruler, const struct hit *hit);
json_t *start_of_file_json(void);

#endif
