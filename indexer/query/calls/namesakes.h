/* Which of the functions and macros of one name a call may mean, where no compiler tells.
 * Private to query/.
 *
 * Functions differ by qualified name, and static ones by file too. So overloads, and the variants
 * of one function for several targets, count as one. */
#ifndef SEXTANT_QUERY_CALLS_NAMESAKES_H
#define SEXTANT_QUERY_CALLS_NAMESAKES_H

#include "query/macros/target.h"

/* Its strings last as long as the table. */
struct namesake {
    const char *name; /* qualified */
    const char *home; /* the file of one that is private to it, or in a module; or NULL */
    bool is_macro;
    uint64_t languages; /* a set, in which C stands for all that have a preprocessor */
};

/* Whether what a definition in a loaded file defines has a home. */
bool definition_is_private(struct source *source, const struct hit *definition);

/* Whether . or -> stands before a name. */
bool source_selects_member(struct source *source, const struct hit *hit);

struct namesakes;

/* Both must outlive the table; `target` may be NULL. */
struct namesakes *namesakes_new(struct query *query, struct target *target);
void namesakes_free(struct namesakes *table);

/* What a definition in a loaded file defines. Equal functions have equal pointers. */
const struct namesake *namesakes_identify(struct namesakes *table, struct source *source,
                                          const struct hit *definition);

/* Replaces the contents of `meant` with the functions (struct namesake) that a call in a loaded
 * file may mean, and gives their number: that is greater where there were too many to read. */
bool namesakes_resolve(struct namesakes *table, struct source *source, const struct hit *call,
                       GPtrArray *meant, unsigned *count, GError **error);

#endif
