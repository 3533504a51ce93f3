/* The text that an editor holds for a file, set against what the index has stored for it.
 *
 * Text that differs is analysed afresh. What only the index knows (the compiler's facts, and the
 * definitions that macros make) is carried over to the lines that have not changed. Like
 * source_buffer.h, this brings in the parser. */
#ifndef SEXTANT_QUERY_EDITOR_DRAFT_H
#define SEXTANT_QUERY_EDITOR_DRAFT_H

#include "query/lookup.h"

struct draft;

/* Empty at first. `languages` is the set of those that the editor's name for the file's type may
 * mean, or 0. The caller owns the result. */
struct draft *draft_new(uint64_t languages);
void draft_free(struct draft *draft); /* accepts NULL */

/* Borrowed until the next edit. */
struct slice draft_text(const struct draft *draft);

/* Puts `text` in place of the bytes from `start` to `end`. */
void draft_edit(struct draft *draft, size_t start, size_t end, struct slice text);

/* Puts in place of all the text that of a file that was saved as `bytes`, in the encoding that the
 * last refresh found. False if they are not valid in it. */
bool draft_replace_by_saved(struct draft *draft, struct slice bytes);

/* Compares the text with the file at `path`, which the index need not have. The functions below
 * need this to have been done since the last edit and the last query_begin. */
bool draft_refresh(struct draft *draft, struct query *query, const char *path, GError **error);

const char *draft_path(const struct draft *draft);

/* Whether the index has other text or none, or reads it in another language. */
bool draft_is_edited(const struct draft *draft);

/* The present text, loaded. Borrowed until the next refresh. */
struct source *draft_source(struct draft *draft);

/* Where the byte at `offset` of the stored text is now; NONE if its line has changed. */
uint32_t draft_carry(struct draft *draft, uint32_t offset);

/* The line and column that a hit of draft_source has in the index. False unless the compiler
 * resolved it there. */
bool draft_resolved_place(struct draft *draft, const struct hit *hit, uint32_t *line,
                          uint32_t *column);

/* Of an edited draft: replaces the contents of `hits` with what `lookup`, which asks for `roles`,
 * would find if the text were indexed. `by_name` is the same lookup for all roles and entities.
 * Locals are left out. */
void draft_hits(struct draft *draft, struct lookup *lookup, struct lookup *by_name, unsigned roles,
                GArray *hits);

#endif
