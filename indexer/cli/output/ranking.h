/* The rows of a listing that is sorted by heat. They are written file by file, on any thread, each
 * behind its rank; and printed once all are in. */
#ifndef SEXTANT_CLI_OUTPUT_RANKING_H
#define SEXTANT_CLI_OUTPUT_RANKING_H

#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "snapshot/source.h"

/* What is appended to `found` between the two is the row of `hits`. */
size_t ranking_begin_row(GString *found, struct source *source, const struct hit *hits,
                         size_t count);
void ranking_end_row(GString *found, size_t row);

struct ranking;

struct ranking *ranking_new(void);
void ranking_free(struct ranking *ranking); /* accepts NULL */

/* Copies the rows of a file; borrows `path`. */
void ranking_add(struct ranking *ranking, const char *path, struct slice found);

/* Hottest first, and otherwise as added. With `headings`, a path comes above each run of its rows.
 */
void ranking_print(struct ranking *ranking, struct session *session,
                   const struct viewpoint *headings);

#endif
