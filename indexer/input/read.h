/* Reads one source file, whole and as it was at one moment. */
#ifndef SEXTANT_INPUT_READ_H
#define SEXTANT_INPUT_READ_H

#include "util/slice.h"
#include "util/stamp.h"
#include "util/vector.h"

/* The reason given for a file that is not text. Unlike any other, it holds until the file
 * changes. */
#define REASON_BINARY "binary file"

/* Replaces the contents of `text` with the bytes of `path` under the folder `root`, and puts a
 * NUL after them. Follows a link only if the walk found one. Fills `stamp`. Returns NULL, or a
 * static string that says why it did not. */
const char *read_source(int root, const char *path, bool is_link, int64_t size_limit,
                        byte_vector *text, struct stamp *stamp);

/* The same for a file that is declared to be in `encoding`, which may have NUL bytes in its text.
 * Neither converts anything. */
const char *read_source_in(const char *encoding, int root, const char *path, bool is_link,
                           int64_t size_limit, byte_vector *text, struct stamp *stamp);

/* Sets `*text`, which the caller owns, to the UTF-8 of a file's bytes, if they need converting.
 * Returns NULL, or a static string that says why the file is skipped. */
const char *read_convert(struct slice bytes, const char *declared, GBytes **text);

/* Whether a reason to skip a file or folder is a want of descriptors or memory. That says nothing
 * of the file, so a run fails rather than drop it. */
bool is_shortage(const char *reason);

/* Fails if it is, and names `path`. */
bool check_no_shortage(const char *reason, const char *path, GError **error);

/* Whether they are binary, going by their start. `encoding` is the declared one, or NULL. */
bool is_binary_in(const char *encoding, struct slice bytes);

#endif
