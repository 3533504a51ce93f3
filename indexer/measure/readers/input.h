/* The lines or bytes of a file to import, which may be gzipped. Memory is that of the longest line.
 */
#ifndef SEXTANT_MEASURE_READERS_INPUT_H
#define SEXTANT_MEASURE_READERS_INPUT_H

#include "util/error.h"
#include "util/slice.h"

#include <stdint.h>

struct input;

/* Takes over `descriptor`; borrows `name`, which is for messages. */
struct input *input_new(int descriptor, const char *name);
void input_free(struct input *input);

/* The first 64 KB or so, without a BOM. Only before the first line is read. */
struct slice input_peek(struct input *input);

/* The next line that is not blank, without blanks at its end. The caller may write into it until
 * the next call. NULL at the end, and after a refusal. */
char *input_line(struct input *input);

/* In place of lines: the next bytes, at most `limit`, and no further than a byte `last` (or -1).
 * They last until the next call. Empty at the end, and after a refusal. */
struct slice input_bytes(struct input *input, size_t limit, int last);

/* Whether the line in hand is the last, and has no line end. */
bool input_line_is_cut(const struct input *input);

bool input_follows_blank(const struct input *input);

/* At the end: whether the last line is a tab and blanks, with no line end. */
bool input_ends_in_indent(const struct input *input);

/* Refuses the file, naming the line in hand, if it is read by lines. The first refusal counts.
 * Returns false. */
bool input_refuse(struct input *input, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails if the file was refused or could not be read. */
bool input_check(const struct input *input, GError **error);

/* Each moves `*at` past a number, or is false. A count is decimal, and stops at COUNT_MAX. */
bool scan_count(char **at, uint64_t *count);
bool scan_u32(char **at, uint32_t *number);

/* Moves `*at` past `prefix` if that comes next. */
bool scan_text(char **at, const char *prefix);

#endif
