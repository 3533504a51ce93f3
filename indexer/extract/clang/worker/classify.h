/* Maps libclang's declarations to kinds and roles. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_CLASSIFY_H
#define SEXTANT_EXTRACT_CLANG_WORKER_CLASSIFY_H

#include "facts/facts.h"

#include <clang-c/Index.h>

struct cursor_class {
    enum kind kind; /* KIND_UNKNOWN if the cursor declares nothing */
    bool defines;
};

struct cursor_class classify(CXCursor cursor, CXCursor parent);

/* Whether a declaration belongs to a function, or is a template's parameter. */
bool classify_is_local(CXCursor cursor);

bool is_function(CXCursor cursor);

/* KIND_UNKNOWN for anything but a class, struct or union. */
enum kind record_kind(CXCursor cursor);

#endif
