/* Objective-C's messages. Its declarations are in extract/c/parse.h, with the others. */
#ifndef SEXTANT_EXTRACT_C_OBJC_H
#define SEXTANT_EXTRACT_C_OBJC_H

#include "extract/scan/scan.h"

/* Makes a call of each message, to the first part of its selector, and turns it into an expression
 * of C: [a b:c d:e] becomes (a + + c + + e). The brackets must be paired. */
void objc_mark_messages(struct analysis *analysis, token_vector *tokens);

#endif
