/* Gives libclang the predefined macros of the build's compiler, and lists the tests that it still
 * cannot answer as that compiler would. */
#ifndef SEXTANT_EXTRACT_CLANG_PREDEFINED_H
#define SEXTANT_EXTRACT_CLANG_PREDEFINED_H

#include "extract/clang/compiler.h"

#include <glib.h>

struct virtual_header {
    const char *path, *text;
};

/* The headers that the flags refer to, which exist only in the worker. Ends with a NULL path. */
extern const struct virtual_header predefined_headers[];

/* Appends flags for the worker. The command's own must follow them. */
void predefined_add_flags(const struct compiler *compiler, GStrvBuilder *flags);

#endif
