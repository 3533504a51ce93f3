/* What terms of all types have in common. */
#include "query/search/term.h"

#include "snapshot/files.h"
#include "util/edit_distance.h"

enum { INDEXED_WORD_MAX = 128 };

size_t word_length(const char *text)
{
    const char *at = text;
    for (;; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char_validated(at, -1);
        if (letter >= (gunichar)-2 ||
            !(letter == '_' || g_unichar_isalnum(letter) || g_unichar_ismark(letter)))
            return (size_t)(at - text);
    }
}

bool is_unspaced_before(const char *text, const char *end)
{
    const char *last = g_utf8_find_prev_char(text, end);
    return last && is_unspaced_at(last);
}

static bool has_unspaced(const char *text)
{
    while (*text && !is_unspaced_at(text))
        text++;
    return *text;
}

/* Whether the postings of words can answer a term of `full`. They hold no numbers, and do not know
 * where words end in an unspaced script. */
static bool is_word(const struct clause *clause)
{
    if (clause->form == FORM_REGEX || clause->form == FORM_FUZZY || clause->form == FORM_RANGE)
        return true;
    if (clause->form == FORM_NEAR || has_unspaced(clause->text))
        return false;
    const char *at = clause->text + word_length(clause->text);
    while (clause->form == FORM_WILDCARD && (*at == '*' || *at == '?'))
        at += 1 + word_length(at + 1);
    return !*at && !g_ascii_isdigit(*clause->text) && at - clause->text <= INDEXED_WORD_MAX;
}

/* Only names have kinds and accesses. */
static bool asks_for_name(const struct clause *clause)
{
    return clause->field == SEARCH_DEFS || clause->field == SEARCH_REFS ||
           (clause->field == SEARCH_FULL && (clause->narrowing.kinds || clause->narrowing.access));
}

static const struct term_type *type_of(const struct clause *clause)
{
    if (asks_for_name(clause) || (clause->field == SEARCH_FULL && is_word(clause)))
        return &word_term;
    switch (clause->field) {
    case SEARCH_PATH:
    case SEARCH_EXT:
        return &path_term;
    case SEARCH_TYPE:
        return &type_term;
    case SEARCH_PROJECT:
        return &project_term;
    case SEARCH_HIST:
        return &history_term;
    default:
        return clause->form == FORM_NEAR ? &near_term : &text_term;
    }
}

struct regex *term_compile(const struct term *term, const struct clause *clause, const char *any,
                           unsigned flags, struct search_place *fault, GError **error)
{
    g_autofree char *expression = clause_expression(clause, any);
    size_t offset = 0;
    flags |= term->ignores_case ? REGEX_IGNORE_CASE : 0;
    flags |= g_utf8_validate(expression, -1, NULL) ? 0 : REGEX_BYTES;
    struct regex *regex = regex_new(expression, flags, &offset, error);
    if (!regex) {
        *fault = clause->place;
        fault->start += clause->form == FORM_REGEX ? offset : 0;
    }
    return regex;
}

struct term *term_new(struct search_context *context, const struct clause *clause, bool is_wanted,
                      struct search_place *fault, GError **error)
{
    const struct narrowing *narrowing = &clause->narrowing;
    struct term *term = g_new(struct term, 1);
    *term = (struct term){.type = type_of(clause),
                          .clause = clause,
                          .context = context,
                          .is_wanted = is_wanted,
                          .ignores_case = narrowing->letter_case
                                              ? narrowing->letter_case == CASE_IGNORED
                                              : !asks_for_name(clause),
                          .verdicts = g_malloc0(context->catalogue->count)};
    if (asks_for_name(clause))
        term->word_flags = clause->field == SEARCH_DEFS ? WORD_DEF : WORD_NAME;
    if (narrowing->scope)
        term->scope = term_compile(term, narrowing->scope, ".", REGEX_WHOLE, fault, error);
    if ((narrowing->scope && !term->scope) || !term->type->prepare(term, fault, error))
        g_clear_pointer(&term, term_free);
    return term;
}

void term_free(struct term *term)
{
    regex_free(term->scope);
    regex_free(term->regex);
    grep_free(term->grep);
    g_clear_pointer(&term->word_greps, g_ptr_array_unref);
    lookup_free(term->lookup);
    g_clear_pointer(&term->spellings, g_ptr_array_unref);
    g_clear_pointer(&term->corrections, g_ptr_array_unref);
    g_free(term->path.path);
    g_free(term->verdicts);
    g_free(term);
}

void term_leave_open(struct term *term)
{
    for (uint32_t number = 0; number < term->context->catalogue->count; number++)
        term->verdicts[number] = MAX(term->verdicts[number], VERDICT_MAYBE);
    g_clear_pointer(&term->spellings, g_ptr_array_unref);
    term->is_unknown_word = false;
}

bool search_context_is_late(struct search_context *context)
{
    bool is_late = context->deadline && g_get_monotonic_time() > context->deadline;
    if (is_late)
        context->is_cut_short = true;
    return is_late;
}

bool search_context_files_with(const struct search_context *context, const char *word,
                               unsigned flags, u32_vector *numbers, GError **error)
{
    const posting_vector *postings = snapshot_postings(context->snapshot, word, error);
    if (!postings)
        return false;
    VECTOR_FOREACH (const struct posting, posting, postings)
        if (posting->flags & flags)
            FOREACH_FILE_WITH (number, context->catalogue, posting->content)
                *vector_push(numbers) = number;
    return true;
}

static enum text_region region_at(struct source *source, uint32_t offset)
{
    const struct span *span = source_span_at(source, offset);
    return !span ? IN_CODE : span->kind == SPAN_COMMENT ? IN_COMMENT : IN_STRING;
}

/* The function's name may come with as many of its qualifiers as one likes. */
static bool is_in_scope(const struct term *term, struct source *source,
                        struct regex_matcher *matcher, uint32_t offset)
{
    g_autoptr(GString) scope = g_string_new(NULL);
    source_qualified_scope(source, offset, scope);
    for (const char *name = scope->str; *name; name += 2) {
        if (regex_matches(term->scope, matcher, slice_of(name)))
            return true;
        if (!(name = strstr(name, "::")))
            break;
    }
    return false;
}

bool term_allows(const struct term *term, struct source *source, struct regex_matcher *matcher,
                 const struct hit *hit)
{
    const struct narrowing *narrowing = &term->clause->narrowing;
    return (!narrowing->regions || (narrowing->regions & region_at(source, hit->offset))) &&
           (!term->scope ||
            is_in_scope(term, source, matcher, hit->offset) != narrowing->is_outside_scope);
}

/* Whether `word` lies after one end of a range, or with a `direction` of -1 before it. */
static bool is_beyond(const struct term *term, struct slice word, const char *end, int direction,
                      bool is_included)
{
    int order = (term->ignores_case ? term_compare_folded : slice_compare)(word, slice_of(end));
    return *end == '*' || (order ? (order > 0) == (direction > 0) : is_included);
}

bool term_matches_word(const struct term *term, struct regex_matcher *matcher, struct slice word)
{
    const struct clause *clause = term->clause;
    if (clause->form != FORM_FUZZY && clause->form != FORM_RANGE)
        return !term->regex || regex_matches(term->regex, matcher, word);
    if (word.length == 0 || g_ascii_isdigit(*word.data)) /* as in the postings */
        return false;
    if (clause->form == FORM_RANGE)
        return is_beyond(term, word, clause->text, 1, clause->has_first) &&
               is_beyond(term, word, clause->last, -1, clause->has_last);
    return edit_distance(slice_of(clause->text), word, clause->distance, term->ignores_case) <=
           clause->distance;
}

struct acceptor {
    const struct term *term;
    struct regex_matcher *matcher;
};

static bool accepts(struct source *source, const struct hit *hit, void *data)
{
    const struct acceptor *acceptor = data;
    const struct term *term = acceptor->term;
    return term_matches_word(term, acceptor->matcher, hit->name) &&
           term_allows(term, source, acceptor->matcher, hit);
}

bool term_grep_with(const struct term *term, const struct grep *grep, struct source *source,
                    guint line_limit, struct hit_range *range, hit_vector *hits)
{
    struct acceptor acceptor = {term, regex_matcher_new(term->context->deadline)};
    struct grep_options options = {.range = range,
                                   .line_limit = line_limit,
                                   .deadline = term->context->deadline,
                                   .accepts = accepts,
                                   .data = &acceptor};
    bool is_complete = grep_hits(grep, source, &options, hits) && !regex_gave_up(acceptor.matcher);
    regex_matcher_free(acceptor.matcher);
    return is_complete;
}

bool term_grep(const struct term *term, struct source *source, guint line_limit,
               struct hit_range *range, hit_vector *hits)
{
    return term_grep_with(term, term->grep, source, line_limit, range, hits);
}
