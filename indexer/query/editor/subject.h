/* An editor's questions about the name at a place. */
#ifndef SEXTANT_QUERY_EDITOR_SUBJECT_H
#define SEXTANT_QUERY_EDITOR_SUBJECT_H

#include "query/symbols/lookup.h"

/* What a name at some place stands for. Zero is nothing. */
struct subject {
    char *name;
    const char *path; /* borrowed from the snapshot; NULL for all that have the name */
    uint32_t offset, length;
    bool is_precise;
};

/* Of a hit in a loaded file. The caller clears the result. */
struct subject subject_of(struct source *source, const struct hit *hit);

/* Likewise for the name that holds a cursor, or else ends at it. */
struct subject subject_at(struct source *source, uint32_t offset);

void subject_clear(struct subject *subject);

/* The lookup that finds a subject in the index; it borrows from it. */
struct lookup_request subject_request(const struct subject *subject, unsigned roles);

/* Gets the hits of one file, which are at least one, and says whether to go on. */
struct place_visitor {
    bool (*visit)(struct source *source, const char *path, const hit_vector *hits, void *data);
    void *data;
};

/* Every occurrence in one of `roles` (BIT(enum role)); the nearer a file's path is to the
 * subject's, the sooner. */
bool subject_occurrences(struct snapshot *snapshot, const struct subject *subject, unsigned roles,
                         struct place_visitor visitor, GError **error);

/* The occurrences in `role`, ROLE_DEF or ROLE_DECL; failing that, those in the other. */
bool subject_origins(struct snapshot *snapshot, const struct subject *subject, enum role role,
                     struct place_visitor visitor, GError **error);

/* The calls of a function or macro, also those that may reach it through a pointer or a virtual
 * function. A file may come twice. */
bool subject_callers(struct snapshot *snapshot, const struct subject *subject,
                     struct place_visitor visitor, GError **error);

/* Gets a callee's definition, or else its declaration, in the loaded file. The `calls` that lead
 * to it are in the subject's file; one through a pointer or virtual method has a note. */
struct callee_visitor {
    void (*visit)(const hit_vector *calls, struct source *source, const struct hit *callee,
                  void *data);
    void *data;
};

/* The callees of the subject's definition that spans `body`. A callee may come twice. */
bool subject_callees(struct snapshot *snapshot, const struct subject *subject, struct span body,
                     struct callee_visitor visitor, GError **error);

/* The definitions that query_implementations gives. */
bool subject_implementations(struct snapshot *snapshot, const struct subject *subject,
                             struct place_visitor visitor, GError **error);

/* The definitions whose names hold `text`, which may be qualified, in any ASCII case: the name
 * itself first, then those that start with it. The number of names has a limit. A long search
 * asks `is_awaited` now and then, and makes do with what it has once that is false. */
bool query_search_symbols(struct snapshot *snapshot, const char *text, bool (*is_awaited)(void),
                          struct place_visitor visitor, GError **error);

#endif
