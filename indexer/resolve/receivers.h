/* Which names can stand before a member of a C struct? Private to resolve/.
 *
 * A name such as `lock` is a member of thousands of structs, and to work out the type of each
 * receiver takes ten times as long as to list them. But in
 *
 *     event->ctx->lock
 *            ^
 * the receiver can be a `struct context` only if something called `ctx` is declared as one, or is a
 * macro that may give one. Such names are few, and are found once, from the uses of the struct's
 * own name. A use with none of them nearby is passed over, and the rest are resolved as ever.
 * docs/symbols.md lists what the search can miss. */
#ifndef SEXTANT_RESOLVE_RECEIVERS_H
#define SEXTANT_RESOLVE_RECEIVERS_H

#include "resolve/selector_parts.h"

/* How a name may lead to the struct. */
enum receiver_flag {
    RECEIVER_TYPE = 1,     /* it names the struct, or a pointer to it */
    RECEIVER_ORDINARY = 2, /* a variable or function of that type */
    RECEIVER_MEMBER = 4,
    RECEIVER_IS_WHOLE = 8, /* else a macro may only paste such a name together from it */
    RECEIVER_SELECTS = 16, /* a macro that is given the name of a member, and selects it */
};

/* It does not change once it is found, so threads may share it. */
struct receivers {
    GHashTable *flags;         /* of each name, which it owns */
    GHashTable *names_by_path; /* a GPtrArray of those that a file has; it owns the paths */
    file_vector *with_term;    /* the files that have the member's term, sorted */
};

static inline unsigned receiver_flags(const struct receivers *receivers, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(receivers->flags, name));
}

/* ---- receiver_search.c */

/* Sets `*found` for a selector of members of C structs, whose name the sorted `users` have; to NULL
 * where they are few, or the search would read more than it saves. The caller owns it. */
bool receivers_find(const struct selector *selector, struct snapshot *snapshot,
                    const file_vector *users, struct receivers **found, GError **error);
void receivers_free(struct receivers *receivers); /* accepts NULL */

/* ---- receiver_fit.c */

/* Whether a file that has the member's name may use or define it. */
bool receivers_allow_file(const struct receivers *receivers, const struct indexed_file *file);

/* The same for one reference to the member's name, in a loaded C file. */
bool receivers_allow_use(const struct receivers *receivers, struct source *source,
                         const struct hit *hit);

#endif
