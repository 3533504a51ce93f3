/* Reads a list of files and hands over what was found in each, in the order of the list.
 *
 * Decoding is most of the cost, so a long list is shared among threads, each with a reader of its
 * own. A short one starts none. */
#ifndef SEXTANT_SNAPSHOT_SWEEP_H
#define SEXTANT_SNAPSHOT_SWEEP_H

#include "snapshot/source.h"

enum { SWEEP_FOUND_MAX = 1 << 20 };

struct sweep_job {
    /* Appends its findings in a loaded file to `found`. Runs on any thread, perhaps twice for a
     * file, and perhaps for files that are never taken. `hits` is a spare array of struct hit. */
    bool (*examine)(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *data, GError **error);

    /* Runs on the caller's thread, where it may pause the query. False ends the sweep. */
    bool (*take)(const struct indexed_file *file, struct slice found, void *data);

    void *data;
    bool is_text_enough; /* see source_load_text */

    /* If not NULL, `examine` may stop once it has found over SWEEP_FOUND_MAX bytes. This then runs
     * in place of `take`, with the file loaded, and hands on the findings as it makes them.
     * False ends the sweep, as a failure if it sets `error`. */
    bool (*stream)(struct source *source, const struct indexed_file *file, hit_vector *hits,
                   void *data, GError **error);
};

/* `files` holds struct indexed_file. Fails at the first that cannot be read or examined. */
bool sweep_files(struct snapshot *snapshot, const file_vector *files, const struct sweep_job *job,
                 GError **error);

#endif
