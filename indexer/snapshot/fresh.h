/* Answers from the tree as it is now, though the index is older. Nothing is written.
 *
 * A small tree is compared with the index before the question is asked. In a large one, each file
 * is looked at when the question first reads it, and the rest only if the answer is empty. Changed
 * files are analysed in memory, and only those that a run would index are read. A revision, a file
 * that the command `snapshot` wrote, and an index whose tree is not at hand, answer as they are. */
#ifndef SEXTANT_SNAPSHOT_FRESH_H
#define SEXTANT_SNAPSHOT_FRESH_H

#include "snapshot/snapshot.h"

/* Answers from `snapshot`, which lasts until it returns. False means that it found nothing, or
 * not the file that it was asked about; it may then be called once more, to start afresh. */
typedef bool fresh_question(struct snapshot *snapshot, void *data);

/* Puts the question to `snapshot`, which has begun and is not narrowed. Returns NULL, or a warning
 * that the answer may lack something, which the caller shows and frees. */
char *snapshot_ask_fresh(struct snapshot *snapshot, fresh_question *ask, void *data);

/* The same, for a caller that can wait a second: only a tree of over 250,000 files is large. */
char *snapshot_ask_fresh_thoroughly(struct snapshot *snapshot, fresh_question *ask, void *data);

#endif
