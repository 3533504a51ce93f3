/* A source from bytes that the index does not hold, such as an old revision. It is apart from
 * source.h because it brings in the parser, which lookups must not link. */
#ifndef SEXTANT_SNAPSHOT_SOURCE_BUFFER_H
#define SEXTANT_SNAPSHOT_SOURCE_BUFFER_H

#include "snapshot/source.h"

/* Like source_load, but analyses `text` now, in the language of `path`. A NUL must follow it. */
void source_load_buffer(struct source *source, struct snapshot *snapshot, const char *path,
                        struct slice text);

/* Which of the `declared` languages, a set from an editor, replaces the file's usual one;
 * LANGUAGE_TEXT if that stands. */
enum language source_buffer_override(struct snapshot *snapshot, const char *path, struct slice text,
                                     uint64_t declared);

#endif
