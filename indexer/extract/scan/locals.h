/* Arguments and locals in nested scopes, for the languages that the scanner reads alone. Private to
 * the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_LOCALS_H
#define SEXTANT_EXTRACT_SCAN_LOCALS_H

#include "facts/analysis.h"

struct local {
    const struct occurrence *definition;
    uint32_t hidden; /* what the word's entry in `visible` was before */
};

/* Zero is ready for use. The occurrences must not move while it is in use. */
struct locals {
    VECTOR(struct local) open; /* outermost first; a scope is known by the count at its start */
    u32_vector visible;        /* by word: its innermost local plus one, or 0 */
};

void locals_define(struct locals *locals, struct occurrence *name, enum kind kind);

/* Binds a reference if its name is visible, and returns whether it is. */
bool locals_refer(const struct locals *locals, struct occurrence *name);

/* Ends those that were defined since there were `count`. */
void locals_close(struct locals *locals, size_t count);

void locals_release(struct locals *locals);

#endif
