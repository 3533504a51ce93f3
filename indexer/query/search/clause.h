/* A search's query as a tree. Private to query/search/. */
#ifndef SEXTANT_QUERY_SEARCH_CLAUSE_H
#define SEXTANT_QUERY_SEARCH_CLAUSE_H

#include "query/search/search.h"

#include <stdbool.h>
#include <stddef.h>

enum text_region { IN_CODE = 1, IN_COMMENT = 2, IN_STRING = 4, IN_ANY = 7 };

/* What kind:, access:, in:, scope: and case: ask of a term's matches. Zero asks nothing. */
struct narrowing {
    unsigned kinds;   /* BIT(enum kind) */
    unsigned access;  /* of enum access */
    unsigned regions; /* of enum text_region */
    const struct clause *scope;
    bool is_outside_scope;
    enum search_case letter_case;
};

enum term_form {
    FORM_PLAIN,
    FORM_WILDCARD,
    FORM_QUOTED,
    FORM_REGEX,
    FORM_FUZZY, /* word~2 */
    FORM_NEAR,  /* "a b"~2 */
    FORM_RANGE, /* [a TO b] */
};

struct clause {
    enum clause_type { CLAUSE_ALL, CLAUSE_ANY, CLAUSE_NOT, CLAUSE_TERM } type;
    GPtrArray *parts;     /* owned; one for CLAUSE_NOT, none for a term */
    GPtrArray *narrowers; /* owned; the parts that clause_narrow took out */

    struct search_place extent; /* all of it as it was typed, if it stands in a list */

    /* Of a term: */
    enum search_field field;
    enum term_form form;
    char *text; /* without quotes or slashes; only a wildcard and a regex keep escapes */
    struct search_place place; /* of `text` */
    unsigned distance;         /* of FORM_FUZZY and FORM_NEAR */
    char *last;                /* of a range, which starts at `text`; "*" leaves either end open */
    bool has_first, has_last;  /* whether the range includes them */
    bool is_tag;               /* it was typed after `struct` or the like */
    struct narrowing narrowing;
    struct term *term; /* not owned */
};

/* All the request's fields, as a CLAUSE_ALL that the caller owns. Fails as search_new does. */
struct clause *clause_parse(const struct search_request *request, struct search_place *fault,
                            GError **error);
void clause_free(struct clause *clause); /* accepts NULL */

/* Takes the narrowing terms out of the tree, and applies each to the other terms of its group. */
bool clause_narrow(struct clause *root, enum search_case letter_case, struct search_place *fault,
                   GError **error);

/* A term's text as a regular expression, in which `?` has become `any`. The caller frees it. */
char *clause_expression(const struct clause *clause, const char *any);

/* Sets `*fault`, and fails with ERROR_INVALID. */
#define fail_at(fault, place, error, ...) \
    (*(fault) = (place), fail(error, ERROR_INVALID, __VA_ARGS__))

/* The word before a colon at the start of `text`; empty if there is none, as in `a::b`. */
struct slice field_prefix(const char *text);

/* The field that has a name within `edits` of `word`, in any case; else SEARCH_PREFIX_COUNT. */
enum search_field field_named(struct slice word, unsigned edits);

/* If a field's prefix is at `*at`, moves past it and gives that field; else gives `field`. */
enum search_field field_read(const char **at, enum search_field field);

/* Whether a request's value for this field may name other fields. */
static inline bool field_takes_prefixes(enum search_field field)
{
    return field <= SEARCH_PATH;
}

/* Whether a word is one that stands before the name in a declaration, as `struct` does. */
bool is_declaring_keyword(struct slice word, enum search_field field);

struct pasted_name {
    struct slice name; /* empty if the text is something else, which then starts at `end` */
    const char *end;
    bool is_tag;
};

struct pasted_name pasted_name_read(const char *text, enum search_field field);

/* What Lucene lets follow a term: a distance (`~`, `~2`, `~0.8`), then a boost (`^4`). A boost is
 * read and dropped, since files are ranked by what they define. */
struct suffix {
    bool has_distance;
    double distance; /* negative where the number is left out */
    const char *end; /* where it was looked for, if there is none */
};

struct suffix suffix_read(const char *at);

/* The edits that a distance allows in a word: at most 2. Below 1, it is the share to keep. */
unsigned suffix_edits(struct suffix suffix, size_t word_length);

#endif
