/* What CUDA, OpenCL and Objective-C add to the tokens of C and C++. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_EXTENSIONS_H
#define SEXTANT_EXTRACT_SCAN_EXTENSIONS_H

#include "extract/scan/scan.h"

/* Whether the text is of another language that has the same suffix: MATLAB's .m, or Lisp's .cl. */
bool extensions_is_impostor(struct slice text, enum language language);

/* Whether the tokens declare a class or a protocol of Objective-C. */
bool extensions_is_objective_c(const struct analysis *analysis, const token_vector *tokens);

/* Gives the language's own words and punctuators the kinds of those that C or C++ has in such
 * places. Tokens that are left over are absorbed, as in extract/scan/dialect.h. */
void extensions_apply(struct analysis *analysis, token_vector *tokens);

#endif
