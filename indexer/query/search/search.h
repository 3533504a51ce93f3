/* The question behind `sextant search` and the search form: which files satisfy a query, and
 * where in each. docs/search.md describes the language.
 *
 * Postings settle names, words and paths, so that a caller decodes only the page that it shows.
 * For the rest they give candidates, which must be read. */
#ifndef SEXTANT_QUERY_SEARCH_SEARCH_H
#define SEXTANT_QUERY_SEARCH_SEARCH_H

#include "snapshot/source.h"

enum { SEARCH_LENGTH_MAX = 2048, SEARCH_DEPTH_MAX = 16, SEARCH_TERMS_MAX = 64 };

enum search_field {
    SEARCH_FULL, /* words anywhere, and any other field after its name and a colon */
    SEARCH_DEFS, /* names, plain or qualified, that the file defines */
    SEARCH_REFS, /* names that occur in its code, definitions included */
    SEARCH_PATH,
    SEARCH_TEXT,  /* literal text; a request's value has no syntax */
    SEARCH_REGEX, /* a regular expression for a line; likewise */
    SEARCH_HIST,
    SEARCH_TYPE,
    SEARCH_FIELD_COUNT,

    /* These exist only as prefixes inside a query. From SEARCH_KIND on, they narrow other terms. */
    SEARCH_EXT = SEARCH_FIELD_COUNT,
    SEARCH_PROJECT,
    SEARCH_KIND,
    SEARCH_SCOPE,
    SEARCH_ACCESS,
    SEARCH_IN,
    SEARCH_CASE,
    SEARCH_PREFIX_COUNT
};

enum search_sort { ORDER_RELEVANCE, ORDER_PATH, ORDER_DATE, ORDER_HOT, ORDER_COUNT };

/* By default, only names in `defs` and `refs` must have the same case. */
enum search_case { CASE_DEFAULT, CASE_EXACT, CASE_IGNORED };

struct search_request {
    const char *fields[SEARCH_FIELD_COUNT]; /* NULL where a field is not used */
    enum search_case letter_case;
    enum search_sort sort;
    const char *covered;         /* for covered_parse */
    const char *file;            /* if not NULL, no other path matches */
    const char *const *paths;    /* as in struct lookup_request */
    const char *const *projects; /* for snapshot_narrow; or NULL */
    const char *const *assumed;  /* as in struct lookup_request */
    int time_limit_ms;           /* 0 for none */
    bool is_brief;               /* slow steps may be deferred: the caller can ask again without */
};

/* A stretch of one field's value. */
struct search_place {
    enum search_field field;
    size_t start, end;
};

/* As OpenGrok's URLs spell it. Static. */
const char *search_field_name(enum search_field field);

/* Whether `text`, in the value of `field`, starts with the name of a field and a colon. */
bool search_has_prefix(const char *text, enum search_field field);

/* An order's name for people, and in OpenGrok's URLs. Static. */
const char *search_sort_name(enum search_sort sort);
const char *search_sort_parameter(enum search_sort sort);

/* Takes either; ORDER_COUNT for anything else. */
enum search_sort search_sort_named(const char *name);

struct search;

/* Keeps nothing of `request`; `snapshot` must outlive the result, which the caller owns. A fault in
 * the query is ERROR_INVALID, and sets `*fault`; otherwise its field is SEARCH_FIELD_COUNT. */
struct search *search_new(struct snapshot *snapshot, const struct search_request *request,
                          struct search_place *fault, GError **error);
void search_free(struct search *search); /* accepts NULL */

/* Lists of files are in the order asked for, with ties in order of
 * path. The caller owns the array, whose paths are borrowed from the search. */

struct search_total {
    guint files;
    bool is_exact; /* otherwise there are at least so many */
};

/* The files that match, from the one at `start` on, at most `count`. NULL is failure. */
file_vector *search_page(struct search *search, guint start, guint count,
                         struct search_total *total, GError **error);

/* Whether all its files can be counted from their occurrences alone, with no text to search and no
 * name to resolve. If so, a brief search counts little more than its page. */
bool search_is_quick_to_count(const struct search *search);

/* The slow steps that a brief search has left out so far. */
enum deferred_step {
    DEFERRED_MACROS = 1,     /* definitions that macros make, of a name that has written ones */
    DEFERRED_CORRECTIONS = 2 /* close names with another letter near their start */
};
unsigned search_deferred_steps(const struct search *search);

/* Every file that may match, for a caller that reads them all anyway. */
file_vector *search_candidates(const struct search *search);

/* Whether the query asks about what files hold, rather than only about which they are. */
bool search_has_lines(const struct search *search);

/* The next four may run on many threads at once. Two take a loaded file of either list. */

bool search_confirm(struct search *search, struct source *source, const struct indexed_file *file);

/* Replaces the contents of `hits` with the file's matches, each once, in order of
 * offset. A `line_limit` other than 0 keeps so many lines: those with all the words, then those
 * with definitions, then the first. Returns whether that left any out. */
bool search_hits(struct search *search, struct source *source, const struct indexed_file *file,
                 guint line_limit, hit_vector *hits);

/* The same for a range of the file, with all its lines. */
void search_hits_in(struct search *search, struct source *source, const struct indexed_file *file,
                    struct hit_range *range, hit_vector *hits);

/* If the query has several unquoted words, moves the hits on lines that have them all from `hits`
 * to `together`. Both stay in order. */
void search_split_hits(const struct search *search, struct source *source, hit_vector *hits,
                       hit_vector *together);

/* Starts the clock anew, so that a search whose time ran out can still show what it found. */
void search_allow_time(struct search *search, int time_limit_ms);

/* Whether the time ran out so far, or an expression took too many steps: matches may be missing. */
bool search_is_cut_short(const struct search *search);

/* These say what lookup_cut_at, lookup_left_out and lookup_is_unsettled do. The first is false
 * for a name that search_corrections has corrected. */
bool search_inference_is_cut(const struct search *search);
size_t search_left_out(struct search *search);
bool search_is_unsettled(const struct search *search);

#endif
