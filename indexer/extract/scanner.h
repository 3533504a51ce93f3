/* The first tier: reads every byte of a file, in all #if arms and macro bodies.
 *
 * It records each name as a plain reference, and macros, conditions and spans in full. It leaves
 * tokens of the C family for the parser, and reads its other languages to the end by itself.
 * Time and memory are linear in the text. */
#ifndef SEXTANT_EXTRACT_SCANNER_H
#define SEXTANT_EXTRACT_SCANNER_H

#include "extract/scan/scan.h"

/* Replaces the contents of `scan` and `analysis`. A NUL must follow `text`, which must be under
 * 4 GB and outlive both. */
void scan_source(struct scan *scan, struct analysis *analysis, struct slice text,
                 enum language language);

void scan_release(struct scan *scan);

#endif
