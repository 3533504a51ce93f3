/* The files for which a snapshot has another text than the index: an editor's unsaved ones, and
 * those that have changed on the disk. Whoever reads postings from the store must add these. */
#ifndef SEXTANT_SNAPSHOT_OVERLAY_H
#define SEXTANT_SNAPSHOT_OVERLAY_H

#include "snapshot/snapshot.h"

/* Whether there are any, or any files of the index are gone. */
bool snapshot_has_overlay(const struct snapshot *snapshot);

/* In order of path. The caller owns the vector. */
file_vector *snapshot_overlay_files(const struct snapshot *snapshot);

/* Puts them all in place of their stored files in `files`, and sorts that if it changes. */
void files_add_overlay(const struct snapshot *snapshot, file_vector *files);

/* Visits each word of each of them, in no order. The file's `flags` say how it uses the word. */
void snapshot_overlay_words(const struct snapshot *snapshot,
                            void (*visit)(const char *word, const struct indexed_file *file,
                                          void *data),
                            void *data);

/* In a large tree a change is found only when its file is loaded, which is too late for whoever
 * answers from postings alone. This looks at `files` now, and gives a snapshot whose overlay has
 * those that changed: `snapshot` itself if none did. */
struct snapshot *snapshot_check_files(struct snapshot *snapshot, const file_vector *files);

#endif
