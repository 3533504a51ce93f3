/* What C++/CLI and C++/CX add to the tokens of C++. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_CXX_CLI_H
#define SEXTANT_EXTRACT_SCAN_CXX_CLI_H

#include "extract/scan/scan.h"

/* If the tokens hold something that only those can say, gives their words and punctuators the kinds
 * of those that C++ has in such places: a handle is a pointer, and a property a member. C++'s own
 * keywords must be marked. Tokens that are left over are absorbed, as in extract/scan/dialect.h. */
void cxx_cli_apply(struct analysis *analysis, token_vector *tokens);

#endif
