/* What a run does differently when it makes a shard. Private to update/.
 *
 * It walks the whole tree, by the same rules as any run, and then keeps to its share. */
#ifndef SEXTANT_UPDATE_SHARD_RUN_H
#define SEXTANT_UPDATE_SHARD_RUN_H

#include "extract/clang/commands.h"
#include "store/writing/units.h"
#include "update/listing.h"

struct run;

struct shard_run {
    struct shard_manifest manifest;
    struct tree_listing listing;
    struct tree share; /* has only `files`, and borrows their strings */
};

/* Before the walk: sets `run->shard`, which run_end frees. */
bool shard_run_start(struct run *run, GError **error);
void shard_run_free(struct shard_run *shard); /* accepts NULL */

/* After the walk: fills in `listing` and `share`. */
bool shard_run_divide_files(struct run *run, GError **error);

/* Removes the commands that are not this shard's. `version` stands for the compiler. */
void shard_run_divide_commands(struct shard_run *shard, compile_command_vector *commands,
                               const char *version);

/* Just before the run publishes: records what a merge needs. */
void shard_run_complete(struct run *run, const struct unit_table *unit_table);

/* For struct shard_manifest: that of this program. */
int64_t shard_program_digest(void);

#endif
