/* Between occurrences and the rules of each language. Private to resolve/. */
#ifndef SEXTANT_RESOLVE_MEANING_H
#define SEXTANT_RESOLVE_MEANING_H

#include "resolve/bridges/bridges.h"
#include "resolve/c/rules.h"
#include "resolve/resolve.h"

/* The calling thread's resolver, ready for a question about `source`, which may be NULL. Each must
 * be followed by question_end, which moves any failure to `error`. */
struct resolver *question_begin(struct snapshot *snapshot, struct source *source);
bool question_end(struct resolver *resolver, struct source *source, GError **error);

/* Of a hit in the file that the question is about, whatever the compiler says. */
struct meaning meaning_of_hit(struct resolver *resolver, const struct hit *hit);

/* If that hit names a class and calls it, the constructors that it may call; else nothing. */
struct meaning constructors_called(struct resolver *resolver, const struct hit *hit,
                                   struct meaning class);

/* The declarations that `qualifier::name` names. Sets `*has_owner` if the qualifier names anything.
 */
struct declarations declarations_qualified(struct resolver *resolver, const char *name,
                                           const char *qualifier, bool is_rooted, bool *has_owner);

/* Each one's definitions, or itself if it has none. */
struct declarations origins_of(struct resolver *resolver, struct declarations list);

const char *declaration_qualified_name(struct resolver *resolver, struct declaration *declaration);
struct symbol symbol_of(struct resolver *resolver, struct declaration *declaration);

/* Numbers that stand for a place, and for one of origins_of. They are the same in every thread. */
uint64_t place_key(const char *path, uint32_t offset);
uint64_t origin_key(struct resolver *resolver, struct declaration *origin);

#endif
