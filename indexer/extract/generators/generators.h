/* The inputs of programs that generate C: DynASM, Yacc and Lex. Private to the scanner.
 *
 * Each reader records the names of its own language, and leaves tokens of the C in between. It adds
 * the braces that the generator would put around that C, so the parser reads it like any other.
 * A reference that is outside the C has the kind of what it names, where the file tells. */
#ifndef SEXTANT_EXTRACT_GENERATORS_GENERATORS_H
#define SEXTANT_EXTRACT_GENERATORS_GENERATORS_H

#include "extract/scan/directives.h"

/* Whether the text is of another language that has the same suffix: LLVM's .ll, Lisp's .l, or a
 * grammar whose actions are in Go or Haskell. */
bool generator_is_impostor(struct slice text, enum language language);

/* Each reads the whole text. */
void dynasm_scan(struct directives *directives);
void yacc_scan(struct directives *directives);
void flex_scan(struct directives *directives);

#endif
