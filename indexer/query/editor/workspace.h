/* An editor's questions, about the index with the editor's drafts in place of their files. */
#ifndef SEXTANT_QUERY_EDITOR_WORKSPACE_H
#define SEXTANT_QUERY_EDITOR_WORKSPACE_H

#include "query/editor/draft.h"

struct workspace {
    struct query *query; /* begun */
    GPtrArray *drafts;   /* struct draft, each refreshed; borrowed */
};

/* NULL if the file is not open. */
struct draft *workspace_draft(const struct workspace *workspace, const char *path);

/* What a name at some place stands for. Zero is nothing. */
struct subject {
    char *name;
    char *qualified; /* as far as the place tells; NULL if that is no more than `name` */
    char *path;
    uint32_t offset, length;
    unsigned kinds;        /* what its place allows it to be, as in a lookup_request */
    uint32_t binding;      /* as in struct hit */
    uint32_t line, column; /* in the index, if the compiler resolved it there; else 0 */
};

/* The present text of a file, loaded: that of its draft, else `spare`. Fails with ERROR_NOT_FOUND
 * if neither the editor nor the index has it. */
struct source *workspace_source(const struct workspace *workspace, const char *path,
                                struct source *spare, GError **error);

/* Of a hit in the `source` that workspace_source gave for `path`. The caller clears the result. */
struct subject subject_of(const struct workspace *workspace, struct source *source,
                          const char *path, const struct hit *hit);

/* Likewise for the name that holds a cursor, or else ends at it. */
struct subject subject_at(const struct workspace *workspace, struct source *source,
                          const char *path, uint32_t offset);
void subject_clear(struct subject *subject);

/* The lookup that finds a subject in the index; it borrows from it. */
struct lookup_request subject_request(const struct subject *subject, unsigned roles);

/* Gets the hits of one file, which are at least one, and says whether to go on. */
struct place_visitor {
    bool (*visit)(struct source *source, const char *path, const GArray *hits, void *data);
    void *data;
};

/* Every occurrence in one of `roles` (BIT(enum role)); the nearer a file's path is to the
 * subject's, the sooner. */
bool workspace_occurrences(const struct workspace *workspace, const struct subject *subject,
                           unsigned roles, struct place_visitor visitor, GError **error);

/* The occurrences in `role`, ROLE_DEF or ROLE_DECL; failing that, those in the other. Its kinds and
 * its qualifier narrow them unless that leaves none, as the qualifier of an heir would. */
bool workspace_origins(const struct workspace *workspace, const struct subject *subject,
                       enum role role, struct place_visitor visitor, GError **error);

/* The calls of a function or macro, also those that may reach it through a virtual function. A
 * file may come twice. */
bool workspace_callers(const struct workspace *workspace, const struct subject *subject,
                       struct place_visitor visitor, GError **error);

/* The definitions whose names hold `text`, which may be qualified, in any ASCII case: the name
 * itself first, then those that start with it. The number of names has a limit. A long search
 * asks `is_awaited` now and then, and makes do with what it has once that is false. */
bool workspace_search(const struct workspace *workspace, const char *text, bool (*is_awaited)(void),
                      struct place_visitor visitor, GError **error);

#endif
