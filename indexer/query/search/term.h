/* The leaves of a search's query, at work. Private to query/search/.
 *
 * A term first gives every file a verdict, without reading any; it is then asked for its matches
 * in single files, by many threads at once. */
#ifndef SEXTANT_QUERY_SEARCH_TERM_H
#define SEXTANT_QUERY_SEARCH_TERM_H

#include "query/files/typed_path.h"
#include "query/search/catalogue.h"
#include "query/search/clause.h"
#include "query/symbols/lookup.h"
#include "query/text/grep.h"
#include "query/text/regex.h"
#include "util/unspaced.h"

/* What would make a word beside it longer. To ignore case in so large a class takes PCRE2
 * milliseconds, and changes nothing. */
#define WORD_LETTER "(?-i:[^\\W" UNSPACED_CLASS "])"
#define NO_LETTER_BEFORE "(?<!" WORD_LETTER ")"
#define NO_LETTER_AFTER "(?!" WORD_LETTER ")"

/* In "\nword", the word starts after the escape. */
#define WORD_START "(?:" NO_LETTER_BEFORE "|(?<=\\\\[a-z]))"

/* In this order, AND is the least, OR the greatest, and NOT the mirror image. */
enum verdict { VERDICT_NO, VERDICT_MAYBE, VERDICT_YES };

enum relevance {
    RELEVANCE_NONE,
    RELEVANCE_IN_CODE,
    RELEVANCE_DECLARES,
    RELEVANCE_DEFINES_MEMBER,
    RELEVANCE_DEFINES
};

/* What the terms of one search share. */
struct search_context {
    struct snapshot *snapshot;
    struct catalogue *catalogue;
    _Atomic int64_t deadline; /* monotonic; 0 for none */
    uint8_t *relevances;      /* for each file, the best enum relevance that a term gave it */
    _Atomic bool is_cut_short;
    bool is_brief;
    unsigned deferred_steps; /* of enum deferred_step */
};

struct term {
    const struct term_type *type;
    const struct clause *clause;
    struct search_context *context;
    bool is_wanted; /* not negated: its matches are shown, and count for the ranking */
    bool ignores_case;
    uint8_t *verdicts; /* for each file, an enum verdict */

    /* Each is NULL or 0 for a term that has no use for it. */
    struct regex *scope;
    struct regex *regex; /* for a whole word, or for a path */
    struct grep *grep;
    GPtrArray *word_greps; /* for each word of a phrase with a distance */
    struct lookup *lookup;
    struct typed_path path;
    struct snapshot *projects;
    unsigned word_flags;  /* the uses of a word that count */
    GPtrArray *spellings; /* all the names that match, if they are few */
    bool is_unknown_word; /* no file has it in the way that is asked for */
    bool is_typo;
    bool may_be_made;       /* by a macro, although some definition is written */
    GPtrArray *corrections; /* once term_corrections has been asked */
};

struct term_type {
    bool (*prepare)(struct term *term, struct search_place *fault, GError **error);

    /* Sets the verdicts, which start as NO. It may skip files that are NO in `within`. */
    bool (*judge)(struct term *term, const uint8_t *within, GError **error);

    /* Appends matches in any order: at least those of the first `line_limit` lines that have one,
     * or for 0 all, in `range` and perhaps outside it. False if it gave up. NULL for a term about
     * the file as a whole. */
    bool (*find)(const struct term *term, struct source *source, guint line_limit,
                 struct hit_range *range, hit_vector *hits);

    /* For such a term, settles a MAYBE. */
    bool (*holds)(const struct term *term, struct source *source);
};

extern const struct term_type word_term, text_term, near_term, path_term, type_term, project_term,
    history_term;

/* Keeps `context` and `clause`. The caller owns the result. Fails as search_new does. */
struct term *term_new(struct search_context *context, const struct clause *clause, bool is_wanted,
                      struct search_place *fault, GError **error);
void term_free(struct term *term);

/* Whether it is one word or name that is spelt out, rather than a pattern. */
bool term_is_spelt_out(const struct term *term);

/* What a word, or a name that may be qualified, may be a misspelling of. Borrowed; NULL is failure.
 */
const GPtrArray *term_corrections(struct term *term, GError **error);

/* Sets `is_typo` if some part of its name is in no code, cannot be pasted together by macros, and
 * is close to a name that is, or may be. Looking such a name up would only search the macros, at
 * length. */
bool term_note_typo(struct term *term, GError **error);

/* The set of kinds that an occurrence may have: its own, if that is known. */
unsigned possible_kinds(struct source *source, const struct hit *hit);

/* Its own, or else that of the symbol that it means; KIND_UNKNOWN if neither is known. */
enum kind resolved_kind(struct source *source, const struct hit *hit);

/* Turns every NO into MAYBE: only reading can tell. */
void term_leave_open(struct term *term);

/* Whether the deadline has passed, which cuts the search short. */
bool search_context_is_late(struct search_context *context);

/* Appends the numbers of the files that use `word` as one of `flags` says, in no order. */
bool search_context_files_with(const struct search_context *context, const char *word,
                               unsigned flags, u32_vector *numbers, GError **error);

/* Compiles what `clause` says, ignoring case if the term does. */
struct regex *term_compile(const struct term *term, const struct clause *clause, const char *any,
                           unsigned flags, struct search_place *fault, GError **error);

/* Whether a hit passes the term's in: and scope:. */
bool term_allows(const struct term *term, struct source *source, struct regex_matcher *matcher,
                 const struct hit *hit);

/* Whether a whole word is close enough, in range, or matches `regex`; true if it has no such. */
bool term_matches_word(const struct term *term, struct regex_matcher *matcher, struct slice word);

/* Run the term's `grep`, or another, keeping the matches that pass the last two. */
bool term_grep_with(const struct term *term, const struct grep *grep, struct source *source,
                    guint line_limit, struct hit_range *range, hit_vector *hits);
bool term_grep(const struct term *term, struct source *source, guint line_limit,
               struct hit_range *range, hit_vector *hits);

/* The length of the letters, digits and underscores at the start of `text`. */
size_t word_length(const char *text);

/* Whether the character before `end`, in a string that begins at `text`, is of an unspaced script.
 * A word may end after any such. */
bool is_unspaced_before(const char *text, const char *end);

#endif
