/* Device trees, and the `compatible` strings that tie their nodes to drivers and to binding
 * documents. A driver defines such a string, a binding declares it, and a node refers to it.
 * Private to the scanner. */
#ifndef SEXTANT_EXTRACT_DEVICETREE_DEVICETREE_H
#define SEXTANT_EXTRACT_DEVICETREE_DEVICETREE_H

#include "extract/scan/directives.h"

/* Each reads the whole text, and records all its facts. */
void devicetree_scan(struct directives *directives);
void binding_scan(struct analysis *analysis);

/* Adds the strings that a parsed file of the C family matches. They stay in their spans. */
void compatible_add_in_c(struct analysis *analysis);

/* Whether `text` could be such a string. */
bool compatible_is_valid(struct slice text);

/* Records it. One that could be a name of C is known by its text in quotes, so that "syscon" and a
 * variable syscon have nothing in common. */
void compatible_record(struct analysis *analysis, struct slice text, enum role role);

#endif
