/* The definitions that some changed files add, change or remove, and what a reviewer asks of each.
 */
#ifndef SEXTANT_QUERY_CHANGES_CHANGE_LIST_H
#define SEXTANT_QUERY_CHANGES_CHANGE_LIST_H

#include "query/changes/changeset.h"
#include "query/changes/definitions.h"
#include "resolve/resolve.h"

typedef struct change_list {
    struct changeset *files; /* borrowed; a definition's `file` counts in it */
    /* The members of a type that is added or removed as a whole are not listed. */
    definition_change_vector changes;

    hashed_definition_vector *definitions[SIDE_COUNT];
    struct source *sources[SIDE_COUNT];
    const struct changeset_file *loaded; /* in `sources` */
    hashed_definition_vector *present;   /* those of the snapshot's file `present_path` */
    const char *present_path;
} ChangeList;

/* Reads every file, and fails with HISTORY_LIMIT at their deadline. The caller owns the result. */
struct change_list *change_list_new(struct changeset *files, GError **error);
void change_list_free(struct change_list *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangeList, change_list_free)

static inline struct changeset_file *change_file(const struct change_list *list,
                                                 const struct definition_change *change)
{
    return &list->files->files.items[change_subject(change)->file];
}

/* Where its subject is. */
static inline const char *change_path(const struct change_list *list,
                                      const struct definition_change *change)
{
    return change_file(list, change)->paths[change->new ? SIDE_NEW : SIDE_OLD];
}

struct change_facts {
    struct location
        place; /* of the definition in the snapshot; no path if its file has none such */
    /* The functions and macros of the snapshot that call it; or, if the snapshot defines its name
     * nowhere, that still call the name. */
    size_t callers;
    bool has_coverage;      /* false if it was not measured, or has changed since */
    u32_vector unrun_lines; /* of its new and changed lines */
};

/* The index just after the run of consecutive lines that starts at `first`. */
static inline size_t line_run_end(const u32_vector *lines, size_t first)
{
    size_t end = first + 1;
    while (end < lines->count && lines->items[end] == lines->items[end - 1] + 1)
        end++;
    return end;
}

/* Quickest in the list's order. The caller releases `unrun_lines`, even after a failure. */
bool change_facts_read(struct change_list *list, const struct definition_change *change,
                       struct change_facts *facts, GError **error);

#endif
