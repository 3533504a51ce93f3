/* TableGen, the language of LLVM's .td files. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_TABLEGEN_TABLEGEN_H
#define SEXTANT_EXTRACT_TABLEGEN_TABLEGEN_H

#include "extract/scan/directives.h"

/* Reads the whole text, and records all its facts. */
void tablegen_scan(struct directives *directives);

/* Its first step. Keywords and !operators are names whose occurrences say that they are keywords,
 * and the name of a dag's operand, $dst, is no token. */
void tablegen_lex(struct directives *directives);

#endif
