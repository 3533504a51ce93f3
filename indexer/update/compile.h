/* The compiler's part of a run: parses the units that are new or out of date. Private to update/.
 */
#ifndef SEXTANT_UPDATE_COMPILE_H
#define SEXTANT_UPDATE_COMPILE_H

#include "store/writing/units.h"
#include "update/setup.h"
#include "update/shard_run.h"

struct compile_plan {
    struct store *store;
    const struct setup *setup;
    const struct update_request *request;
    const file_state_vector *known;  /* the files before this run */
    struct publication *publication; /* and what it changes */
    struct shard_run *shard;         /* NULL unless the run makes one */
};

/* Fills `unit_table` for writer_publish. The caller releases it, even after a failure. A unit that
 * fails is reported and recorded, and fails no run. Sets the publication's `must_purge` if earlier
 * facts may be of private text.
 *
 * If the index has no generation yet, `publication` is published before any unit is parsed, and is
 * left with no files to change. */
bool compile_units(const struct compile_plan *plan, struct unit_table *unit_table, GError **error);

#endif
