/* Text that the scanner has no lexer for: only its words are told apart. */
#ifndef SEXTANT_EXTRACT_SCAN_PROSE_H
#define SEXTANT_EXTRACT_SCAN_PROSE_H

#include "facts/analysis.h"

/* Empties `analysis` for `text`, which a NUL must follow. */
void prose_start(struct analysis *analysis, struct slice text, enum language language);

/* Flags the words between two offsets. */
void prose_flag_words(struct analysis *analysis, uint32_t start, uint32_t end, enum word_flag flag);

/* Records every word of the text as a reference. */
void prose_take_as_names(struct analysis *analysis);

#endif
