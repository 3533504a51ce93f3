/* The addresses and sections that compilers for microcontrollers let a declaration name. Private to
 * the scanner.
 *
 *     char port @ 0x20;    char port _at_ 0x20;    __sfr __at(0x20) port;    void f(void) @ "RAM"
 */
#ifndef SEXTANT_EXTRACT_SCAN_PLACEMENT_H
#define SEXTANT_EXTRACT_SCAN_PLACEMENT_H

#include "extract/scan/scan.h"

/* Absorbs each, as in extract/scan/dialect.h, so that the names in it stay plain references.
 * Returns whether it absorbed any. */
bool placement_absorb(struct analysis *analysis, token_vector *tokens, bool has_at_sign);

#endif
