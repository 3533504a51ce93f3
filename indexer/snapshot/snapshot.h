/* What one request sees: a generation of the index, with an editor's unsaved text or what has
 * changed on the disk in place of its files. Nothing changes it between snapshot_begin and
 * snapshot_end, so an answer is the same on whichever thread it is computed.
 *
 * It is for one thread at a time; snapshot/sweep.h gives other threads their own. It keeps its
 * connection from one request to the next. Paths are relative to the source root, with no leading
 * slash, and may hold any byte but NUL. */
#ifndef SEXTANT_SNAPSHOT_SNAPSHOT_H
#define SEXTANT_SNAPSHOT_SNAPSHOT_H

#include "config/settings.h"
#include "facts/facts.h"
#include "store/store.h"
#include "util/cache.h"
#include "util/stamp.h"

struct snapshot;

/* Touches no file yet; copies `index_path`. The caller owns the result. */
struct snapshot *snapshot_new(const char *index_path);
void snapshot_free(struct snapshot *snapshot); /* accepts NULL */

/* Opens the index, or opens it anew if the file was replaced, and pins its current generation.
 * Fails with ERROR_NO_INDEX, ERROR_FOREIGN, ERROR_CORRUPT or ERROR_FAILED. With
 * `may_be_unfinished`, an index whose first run has not finished opens, at generation 0. */
bool snapshot_begin(struct snapshot *snapshot, bool may_be_unfinished, GError **error);

/* Lets go of the database but keeps the generation; the next question takes it again. Call it
 * before a write that may block: a reader that waits on a pipe would make the log grow. */
void snapshot_pause(struct snapshot *snapshot);

/* Fails if any question since snapshot_begin met damage. Call it before an answer counts as given,
 * since the lesser parts of one are left out when they fail. */
bool snapshot_confirm(struct snapshot *snapshot, GError **error);

/* Ends all that was borrowed from the snapshot. Harmless after a failed snapshot_begin. */
void snapshot_end(struct snapshot *snapshot);

/* For the layers that read postings or imports themselves; never for a front end. */
struct store *snapshot_store(const struct snapshot *snapshot);

/* As snapshot_new got it. */
const char *snapshot_index_path(const struct snapshot *snapshot);

/* The source root as an absolute path, which need not exist. Lasts until the next snapshot_begin.
 */
const char *snapshot_root(const struct snapshot *snapshot);

/* Whether the compiler has resolved the names of any file. */
bool snapshot_has_precision(const struct snapshot *snapshot);

/* Of the file that has the index's path now; all zero if none has. */
struct stamp snapshot_stamp(const struct snapshot *snapshot);

/* Grows with each run that changes something. */
int64_t snapshot_generation(const struct snapshot *snapshot);

/* Fills the empty `settings`, which the caller clears, with those that the index was made with. */
bool snapshot_settings(struct snapshot *snapshot, struct settings *settings, GError **error);

/* Room for what a layer works out from the snapshot, until snapshot_end. The first is the calling
 * thread's own. The second is shared with the threads of a sweep, so its user needs a lock. */
void *snapshot_cache(struct snapshot *snapshot, const struct cache_slot *slot);
void *snapshot_shared_cache(struct snapshot *snapshot, const struct cache_slot *slot);

#endif
