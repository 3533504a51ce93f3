/* Which of the functions and macros of one name a call may mean, where no compiler tells.
 * Private to resolve/.
 *
 * Functions differ by qualified name, and static ones by file too. So overloads, and the variants
 * of one function for several targets, count as one. */
#ifndef SEXTANT_RESOLVE_CALLABLES_H
#define SEXTANT_RESOLVE_CALLABLES_H

#include "preproc/target.h"

/* Its strings last as long as the table. */
struct callable {
    const char *name;       /* qualified */
    const char *private_to; /* the file of one that is private to it, or in a module; or NULL */
    bool is_macro;
    uint64_t languages; /* a set, in which C stands for all that have a preprocessor */
};

/* Whether what a definition in a loaded file defines is private to its file. */
bool definition_is_private(struct source *source, const struct hit *definition);

/* Whether . or -> stands before a name. */
bool source_selects_member(struct source *source, const struct hit *hit);

struct callables;

/* Both must outlive the table; `target` may be NULL. */
struct callables *callables_new(struct snapshot *snapshot, struct target *target);
void callables_free(struct callables *table);

/* What a definition in a loaded file defines. Equal functions have equal pointers. */
const struct callable *callables_identify(struct callables *table, struct source *source,
                                          const struct hit *definition);

/* Replaces the contents of `meant` with the functions (struct callable) that a call in a loaded
 * file may mean, and gives their number: that is greater where there were too many to read. */
bool callables_resolve(struct callables *table, struct source *source, const struct hit *call,
                       GPtrArray *meant, unsigned *count, GError **error);

#endif
