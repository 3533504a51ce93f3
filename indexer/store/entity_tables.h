/* Reads the compiler's facts: the entity tables (facts/entity_table.h) that a generation's units
 * have of a file. */
#ifndef SEXTANT_STORE_ENTITY_TABLES_H
#define SEXTANT_STORE_ENTITY_TABLES_H

#include "store/store.h"

/* The numbers are stored. */
enum unit_outcome {
    UNIT_CLEAN,
    UNIT_HAS_ERRORS,  /* what was resolved is kept */
    UNIT_DISCARDED,   /* it has errors, and its flags were a guess */
    UNIT_LOST,        /* its worker crashed, or passed a limit */
    UNIT_INTERRUPTED, /* its worker was killed, or ran short of memory or threads */
};

struct unit_problem {
    char *path, *reason;
    enum unit_outcome outcome;
};

static inline void unit_problem_clear(struct unit_problem *problem)
{
    g_free(problem->path);
    g_free(problem->reason);
}

DEFINE_OWNING_VECTOR(unit_problem_vector, struct unit_problem, unit_problem_clear)

struct precision_status {
    int64_t units, parsed;         /* in all, and by the last run */
    int64_t files, tokens;         /* that are precise */
    char *version;                 /* of libclang; or NULL */
    char *missing;                 /* why there are commands but no units; or NULL */
    unit_problem_vector *problems; /* struct unit_problem, in order of path */
};

/* The caller clears `status`, even after a failure. */
bool store_precision_status(struct store *store, struct precision_status *status, GError **error);
void precision_status_clear(struct precision_status *status);

/* Whether any file has an entity table. Unless one has, the functions below must not be called. */
bool store_has_entity_tables(struct store *store);

/* Replaces the contents of `entity_tables` with a file's, end to end, in order of their hashes. */
bool store_read_entity_tables(struct store *store, const struct indexed_file *file,
                              byte_vector *entity_tables, GError **error);

/* Appends the files whose entity tables give `name` one of `flags` (enum word_flag) that its
 * postings lack. A file may come more than once. */
bool store_files_naming(struct store *store, struct slice name, unsigned flags, file_vector *files,
                        GError **error);

/* Likewise, those that may declare the mangled name, and an heir or overrider of an entity. */
bool store_files_mangling(struct store *store, struct slice mangled, file_vector *files,
                          GError **error);
bool store_files_deriving(struct store *store, uint64_t entity, file_vector *files, GError **error);

/* Appends, as strings that the array frees, the names with `prefix` that only entity tables give
 * one of `flags`: the first `limit` of them, or all for 0. */
bool store_entity_names(struct store *store, const char *prefix, unsigned flags, size_t limit,
                        GPtrArray *names, GError **error);

#endif
