/* Works out how an expression uses the names in it. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_ACCESS_H
#define SEXTANT_EXTRACT_CLANG_WORKER_ACCESS_H

#include "extract/clang/worker/unit.h"

/* What an operator or a call does to a name that the walk has yet to reach. */
struct access_mark {
    CXSourceLocation location;
    unsigned access;
    bool is_dynamic;
};

typedef VECTOR(struct access_mark) mark_vector;

/* Marks the operands of `expression`. `callee` is what it calls, if that is known. */
void access_mark(mark_vector *marks, CXCursor expression, const struct clang_entity *callee);

/* Removes and gives the mark of the name at `location`; with no access if it has none. */
struct access_mark access_take(mark_vector *marks, CXSourceLocation location);

#endif
