/* Where a name occurs. A lookup first lists the files from the postings, which is cheap; a
 * caller then decodes only those that it shows. */
#ifndef SEXTANT_QUERY_SYMBOLS_LOOKUP_H
#define SEXTANT_QUERY_SYMBOLS_LOOKUP_H

#include "resolve/resolve.h"

struct lookup_request {
    const char *name; /* plain, qualified or mangled; NULL to use `at` */
    struct location at;
    uint64_t entity; /* with `name`: unless 0, leave out what is known to be another */
    bool only_precise;
    bool only_resolved; /* leave out what is unsure */
    bool only_written;  /* do not look for definitions that macros make */
    bool only_spelt;    /* leave out aliases, and its names in other languages */
    size_t files_max;   /* unless 0: find nothing if the name is in more files */
    /* Filters. An occurrence passes one by matching any member; 0 and NULL pass all. */
    unsigned roles;             /* BIT(enum role) */
    unsigned kinds;             /* BIT(enum kind) */
    unsigned access;            /* of enum access */
    unsigned skipped_access;    /* any of these rules it out */
    const char *const *paths;   /* ends with NULL; see path_filter_matches */
    const char *const *assumed; /* as for target_new: leaves out what they rule out */
};

typedef struct lookup Lookup;

/* Keeps nothing of `request`; `query` must outlive the result, which the caller owns. Fails with
 * ERROR_NOT_FOUND if `at` is in no indexed file, and ERROR_INVALID if no name is there. */
struct lookup *lookup_new(struct snapshot *snapshot, const struct lookup_request *request,
                          GError **error);
void lookup_free(struct lookup *lookup); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookup, lookup_free)

/* The unqualified name that is looked for. Borrowed. */
const char *lookup_name(const struct lookup *lookup);

/* Borrowed. */
const struct selector *lookup_selector(const struct lookup *lookup);

/* The files that may have hits: struct indexed_file, in order of path. Borrowed. */
const file_vector *lookup_files(const struct lookup *lookup);

/* Whether that list is empty because of `files_max`. */
bool lookup_is_too_large(const struct lookup *lookup);

/* Whether each of those files is sure to have one, so that their count is a total. */
bool lookup_is_exact(const struct lookup *lookup);

/* The set of the languages whose definitions a bare name left out, since the program itself defines
 * it: those of Make, CMake and device trees. */
uint64_t lookup_passed_over(const struct lookup *lookup);

/* How many hits the assumptions have ruled out, in the files read so far. */
size_t lookup_left_out(struct lookup *lookup);

/* Whether a limit left it open if the assumptions rule out some header. */
bool lookup_is_unsettled(const struct lookup *lookup);

/* How many unsure hits it has given, in the files read so far. */
size_t lookup_unsure(const struct lookup *lookup);

/* Replaces the contents of `hits` with the matches in a loaded file of the list. */
void lookup_hits(struct lookup *lookup, struct source *source, hit_vector *hits);

/* The same a range at a time. */
void lookup_hits_in(struct lookup *lookup, struct source *source, struct hit_range *range,
                    hit_vector *hits);

/* Gets the hits of one file, which are at least one. Returning false, with `error`, fails. */
typedef bool lookup_visitor(struct source *source, const struct indexed_file *file,
                            const hit_vector *hits, void *data, GError **error);

/* Reads all the files of a lookup on the caller's thread. */
bool lookup_visit(struct lookup *lookup, struct snapshot *snapshot, lookup_visitor *visit,
                  void *data, GError **error);

/* Does a whole lookup on the caller's thread. */
bool lookup_each(struct snapshot *snapshot, const struct lookup_request *request,
                 lookup_visitor *visit, void *data, GError **error);

#endif
