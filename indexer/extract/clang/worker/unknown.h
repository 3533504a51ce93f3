/* Drops the facts that depend on an #if which libclang may decide otherwise than the build's
 * compiler: those in its arms, in the files that they include, and about what they declare. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_UNKNOWN_H
#define SEXTANT_EXTRACT_CLANG_WORKER_UNKNOWN_H

#include "extract/clang/worker/unit.h"

/* Removes each FLAGS_UNKNOWN from `flags`. Returns one expression for them all, which the caller
 * owns, or NULL if there is none. */
GRegex *unknown_take_flags(char **flags);

/* Call it after the walk. */
void unknown_drop_facts(struct unit *unit, const GRegex *tests);

#endif
