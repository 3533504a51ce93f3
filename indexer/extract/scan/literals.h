/* Comments, strings and characters: each function passes one, and records its span and words.
 * Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_LITERALS_H
#define SEXTANT_EXTRACT_SCAN_LITERALS_H

#include "facts/analysis.h"

/* One whose extent the caller has found. Returns `end`. */
const char *record_span(struct analysis *analysis, const char *start, const char *end,
                        enum span_kind kind);

/* Past the comment at the slash `at`; `at` itself if there is none. */
const char *skip_comment(struct analysis *analysis, const char *at);

/* Past the literal whose prefix (u8, LR, or nothing) runs from `start` to `quote`. NULL if that
 * is no prefix, or for an apostrophe in prose. */
const char *skip_literal(struct analysis *analysis, const char *start, const char *quote);

/* Past the rest of a directive that holds no code, up to a comment or the line's end. */
const char *skip_directive_text(struct analysis *analysis, const char *start, enum span_kind kind);

#endif
