/* In which indexed revisions a name's definitions appeared, changed and went. Each revision is
 * compared with the one that is listed before it; of several repositories, each with the last one
 * that it is part of. */
#ifndef SEXTANT_QUERY_CHANGES_SYMBOL_HISTORY_H
#define SEXTANT_QUERY_CHANGES_SYMBOL_HISTORY_H

#include "git/log.h"
#include "query/changes/definitions.h"
#include "query/symbols/entities.h"
#include "snapshot/revisions.h"

struct symbol_history_request {
    struct lookup_request asked; /* only its name, kinds and paths count */
    bool ends_with_work_tree;
    size_t files_max; /* unless 0: fail with ERROR_INVALID rather than read more */
};

/* The definitions in one revision. */
struct symbol_state {
    const struct indexed_revision *revision; /* NULL for the work tree */
    hashed_definition_vector definitions;    /* their strings are the history's */
    hashed_definition_vector standing;       /* those, and earlier ones of repositories it lacks */
    definition_change_vector changes;        /* from the state before */
};

typedef struct symbol_history {
    VECTOR(struct symbol_state) states; /* oldest first */
    GPtrArray *paths;                   /* by a definition's `file` */
    GHashTable *by_text;                /* owns the definitions */
} SymbolHistory;

/* Where another file's symbol has the same name, as statics may, only its file tells them apart.
 * Sets `*path` to that file, borrowed from `info`, or else to NULL. `info` has a definition. */
bool symbol_history_telling_path(struct snapshot *snapshot, const struct entity_info *info,
                                 const char **path, GError **error);

/* The snapshot's projects and languages count, but not its revision. The result borrows from it,
 * and the caller owns that; NULL is failure. */
struct symbol_history *symbol_history_new(struct snapshot *snapshot,
                                          const struct symbol_history_request *request,
                                          GError **error);
void symbol_history_free(struct symbol_history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolHistory, symbol_history_free)

static inline const char *symbol_history_path(const struct symbol_history *history,
                                              const struct hashed_definition *definition)
{
    return history->paths->pdata[definition->file];
}

/* The state that the old side of one of `state`'s changes is in; with NULL, of its first that has
 * one. Failing that it is the state before, or for the first state that itself. */
const struct symbol_state *symbol_state_before(const struct symbol_history *history,
                                               const struct symbol_state *state,
                                               const struct hashed_definition *old);

/* The newest `limit` commits that changed its lines, up to that state's commit. The caller owns the
 * log; NULL is failure, mostly of the domain HISTORY_ERROR. */
struct log *symbol_history_commits(const struct symbol_history *history, struct snapshot *snapshot,
                                   const struct symbol_state *state,
                                   const struct hashed_definition *definition, guint limit,
                                   GError **error);

#endif
