/* What a file says about other files: what it imports and exports, its package, its classes' bases,
 * and what it shares with C. A clause only points into the text; resolve/modules/ follows it.
 *
 *     from ..net.http import get as fetch
 *     ^---------------------------------^  CLAUSE_FROM, whose name is `..net.http`
 *                            ^-^           CLAUSE_IMPORT, whose name is `fetch` */
#ifndef SEXTANT_FACTS_MODULE_CLAUSE_H
#define SEXTANT_FACTS_MODULE_CLAUSE_H

#include "util/vector.h"

#include <stdint.h>

/* The numbers are stored: add at the end only. Clauses with one range nest in this order. */
enum module_clause_kind {
    CLAUSE_FROM,           /* the clauses inside it are about the module that it names */
    CLAUSE_IMPORT,         /* binds what its path means */
    CLAUSE_IMPORT_MODULE,  /* binds the module itself */
    CLAUSE_IMPORT_DEFAULT, /* binds the module's default export */
    CLAUSE_IMPORT_ALL,     /* binds all the module's names */
    CLAUSE_MEMBER,         /* selects from the module, and binds nothing */
    CLAUSE_EXPORT,         /* offers what its path means to other files */
    CLAUSE_EXPORT_MODULE,
    CLAUSE_EXPORT_DEFAULT,
    CLAUSE_EXPORT_ALL,
    CLAUSE_EXPORT_VALUE, /* what its path means is the file's module, as after Lua's `return M` */
    CLAUSE_BASE,         /* of the class around it */
    CLAUSE_PACKAGE,
    CLAUSE_FOREIGN, /* the name is also a symbol of C */
    MODULE_CLAUSE_KINDS
};

struct module_clause {
    enum module_clause_kind kind;
    uint32_t start, end;
    uint32_t name_start, name_end; /* of a module or an alias; both 0 if there is none */
};
DEFINE_VECTOR(module_clause_vector, struct module_clause)

#endif
