/* A line of source as a person reads it: its number, the text with the hits marked, and notes on
 * what the line defines and what encloses it. */
#ifndef SEXTANT_CLI_OUTPUT_TERMINAL_ROW_H
#define SEXTANT_CLI_OUTPUT_TERMINAL_ROW_H

#include "cmdline/output.h"
#include "snapshot/source.h"

/* `hits` are all on `line`, in order. Without any, the line is context, and has no notes. */
void terminal_row_append(struct output *output, struct source *source, struct line line,
                         const struct hit *hits, size_t count);

/* Only its notes and the line end. */
void terminal_row_end(struct output *output, struct source *source, struct line line,
                      const struct hit *hits, size_t count);

/* Appends the hits' own notes, with commas between. */
void terminal_row_join_notes(GString *out, const struct hit *hits, size_t count);

#endif
