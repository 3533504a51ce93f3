/* Maps clang's cursors to Sextant's roles and kinds. */
#ifndef BENCH_CLASSIFY_H
#define BENCH_CLASSIFY_H

#include <clang-c/Index.h>
#include <stdbool.h>

struct meaning {
    const char *kind; /* static; NULL if the cursor declares no name */
    bool defines;     /* role `def`, not `decl` */
    bool opaque;      /* libclang does not show what is inside */
};

/* `parent` is the cursor that the walk came from, or a null cursor. */
struct meaning classify(CXCursor cursor, CXCursor parent);

/* True for template parameters and for whatever a function declares. */
bool classify_is_local(CXCursor cursor);

#endif
