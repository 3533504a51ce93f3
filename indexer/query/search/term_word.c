/* Terms that are one word or name, spelt out or as a pattern: the postings of words judge them. */
#include "facts/demangle.h"
#include "query/search/term.h"
#include "query/text/regex.h"
#include "resolve/resolve.h"
#include "snapshot/files.h"
#include "snapshot/overlay.h"
#include "store/entity_tables.h"
#include "store/terms.h"

enum { MAX_SPELLINGS = 16, FEW_DEFINING_FILES = 8, WORDS_PER_CLOCK_CHECK = 1024 };

static bool has_expression(const struct clause *clause)
{
    return clause->form != FORM_FUZZY && clause->form != FORM_RANGE;
}

static bool is_pattern(const struct clause *clause)
{
    return clause->form == FORM_WILDCARD || clause->form == FORM_REGEX || !has_expression(clause);
}

bool term_is_spelt_out(const struct term *term)
{
    return term->type == &word_term && !is_pattern(term->clause);
}

static unsigned flags_of_regions(unsigned regions)
{
    regions = regions ? regions : IN_ANY;
    return (regions & IN_CODE ? WORD_NAME | WORD_IN_TEXT : 0) |
           (regions & IN_COMMENT ? WORD_IN_COMMENT : 0) |
           (regions & IN_STRING ? WORD_IN_STRING : 0);
}

static bool needs_lookup(const struct term *term)
{
    const struct clause *clause = term->clause;
    bool is_narrowed = clause->narrowing.kinds || clause->narrowing.access;
    return term->word_flags && !is_pattern(clause) &&
           (clause->text[word_length(clause->text)] || is_linker_symbol(clause->text) ||
            (is_narrowed && !term->ignores_case));
}

static bool prepare_grep(struct term *term, GError **error)
{
    static const char any_word[] =
        WORD_START WORD_LETTER "+(?:\\p{M}" WORD_LETTER "*)*" NO_LETTER_AFTER
                               "|(?-i:(?=[\\w\\p{M}])[" UNSPACED_CLASS "])+";
    g_autofree char *word = clause_expression(term->clause, "");
    g_autofree char *whole = is_pattern(term->clause)
                                 ? g_strdup(any_word)
                                 : g_strconcat(WORD_START, word, NO_LETTER_AFTER, NULL);
    term->grep = grep_new(whole, term->ignores_case ? GREP_IGNORE_CASE : 0, &(size_t){0}, error);
    return term->grep != NULL;
}

/* For a typo, it starts none. */
static bool start_lookup(struct term *term, GError **error)
{
    if (!term_note_typo(term, error) || term->is_typo)
        return term->is_typo;
    const struct clause *clause = term->clause;
    struct lookup_request request = {.name = clause->text,
                                     .only_spelt = true,
                                     .roles = term->word_flags == WORD_DEF ? BIT(ROLE_DEF) : 0,
                                     .kinds = clause->narrowing.kinds,
                                     .access = clause->narrowing.access};
    term->lookup = lookup_new(term->context->snapshot, &request, error);
    return term->lookup != NULL;
}

static bool prepare(struct term *term, struct search_place *fault, GError **error)
{
    const struct clause *clause = term->clause;
    if (clause->form == FORM_WILDCARD && strstr(clause->text, "::"))
        return fail_at(fault, clause->place, error, "a qualified name cannot have wildcards");
    if (needs_lookup(term))
        return start_lookup(term, error);
    if (has_expression(clause) &&
        !(term->regex = term_compile(term, clause, ".", REGEX_WHOLE, fault, error)))
        return false;
    if (term->word_flags)
        return true;
    term->word_flags = flags_of_regions(clause->narrowing.regions);
    return prepare_grep(term, error);
}

/* The verdict on a file whose postings have the word. */
static enum verdict verdict_of_posting(const struct term *term)
{
    const struct narrowing *narrowing = &term->clause->narrowing;
    if (!term->grep && narrowing->regions && !(narrowing->regions & IN_CODE))
        return VERDICT_NO;
    /* The compiler may have corrected the only definition in a file. */
    bool is_corrected =
        term->word_flags == WORD_DEF && snapshot_has_precision(term->context->snapshot);
    bool is_sure = term->lookup ? lookup_is_exact(term->lookup)
                                : !narrowing->kinds && !narrowing->access && !is_corrected;
    return is_sure && !term->scope ? VERDICT_YES : VERDICT_MAYBE;
}

static void credit(struct term *term, uint32_t number, unsigned flags)
{
    enum relevance relevance = flags & WORD_NON_MEMBER_DEF ? RELEVANCE_DEFINES
                               : flags & WORD_GLOBAL_DEF   ? RELEVANCE_DEFINES_MEMBER
                               : flags & WORD_DECL         ? RELEVANCE_DECLARES
                               : flags & WORD_NAME         ? RELEVANCE_IN_CODE
                                                           : RELEVANCE_NONE;
    /* A makefile's or a device tree's definition must not come before the program's. */
    enum language language = term->context->catalogue->files[number].language;
    if (language_is_build(language) && language != LANGUAGE_KCONFIG)
        relevance = MIN(relevance, RELEVANCE_IN_CODE);
    uint8_t *best = &term->context->relevances[number];
    if (term->is_wanted && relevance > *best)
        *best = relevance;
}

/* By path, since the compiler's facts need not hold for a copy of the file. */
static void judge_files(struct term *term, const file_vector *files, enum verdict verdict)
{
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        uint32_t number = catalogue_find(term->context->catalogue, file->path);
        if (number == NONE)
            continue;
        bool is_made = term->lookup && term->may_be_made && term->verdicts[number] == VERDICT_NO;
        term->verdicts[number] = MAX(term->verdicts[number], verdict);
        credit(term, number, is_made ? WORD_NON_MEMBER_DEF : file->flags);
    }
}

static void add_spelling(struct term *term, struct slice word)
{
    for (guint i = 0; term->spellings && i < term->spellings->len; i++)
        if (slice_equal(word, slice_of(term->spellings->pdata[i])))
            return;
    if (term->spellings)
        g_ptr_array_add(term->spellings, slice_dup(word));
    if (term->spellings && term->spellings->len > MAX_SPELLINGS)
        g_clear_pointer(&term->spellings, g_ptr_array_unref);
}

/* A `static sys_read` in a test must not hide the one of `SYSCALL_DEFINE3(read, ...)`. Asking the
 * macros is too slow for a member, or for a name that many files define. */
static bool may_hide_made_definition(const posting_vector *postings)
{
    size_t defining = 0, others = 0;
    VECTOR_FOREACH (const struct posting, posting, postings) {
        if ((posting->flags & WORD_GLOBAL_DEF) && !(posting->flags & WORD_NON_MEMBER_DEF))
            return false;
        defining += (posting->flags & WORD_DEF) != 0;
        others += (posting->flags & (WORD_NAME | WORD_DEF)) == WORD_NAME;
    }
    return others > 0 && defining <= FEW_DEFINING_FILES;
}

static void judge_by_postings(struct term *term, struct slice word, const posting_vector *postings)
{
    enum verdict verdict = verdict_of_posting(term);
    /* The definition of RET is not what a search for ret is after. */
    bool is_as_typed = is_pattern(term->clause) || slice_equal(word, slice_of(term->clause->text));
    unsigned telling = !(term->word_flags & (WORD_NAME | WORD_DEF)) ? 0
                       : is_as_typed                                ? ~0U
                                                                    : WORD_NAME;
    unsigned seen = 0;
    VECTOR_FOREACH (const struct posting, posting, postings) {
        if (!(posting->flags & term->word_flags))
            continue;
        FOREACH_FILE_WITH (number, term->context->catalogue, posting->content) {
            term->verdicts[number] = verdict;
            credit(term, number, posting->flags & telling);
            seen |= posting->flags;
        }
    }
    term->is_unknown_word &= !seen;
    term->may_be_made = term->word_flags == WORD_DEF && !term->ignores_case &&
                        !is_pattern(term->clause) && may_hide_made_definition(postings);
    if (seen & WORD_NAME)
        add_spelling(term, word);
}

/* With `is_whole`, no longer word can match. */
static bool walk_words(struct term *term, struct slice prefix, bool is_whole, GError **error)
{
    struct terms *terms = terms_open(snapshot_store(term->context->snapshot), prefix);
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(0);
    posting_vector postings = {0};
    size_t seen = 0;
    for (struct slice word;
         terms_next(terms, &word) && !(is_whole && word.length > prefix.length);) {
        if (term_matches_word(term, matcher, word)) {
            terms_postings(terms, &postings);
            judge_by_postings(term, word, &postings);
        }
        if (regex_gave_up(matcher) ||
            ((++seen % WORDS_PER_CLOCK_CHECK == 0 || term->clause->form == FORM_REGEX) &&
             search_context_is_late(term->context))) {
            term->context->is_cut_short = true;
            term_leave_open(term);
            break;
        }
    }
    vector_release(&postings);
    return terms_close(terms, error);
}

/* What every word that matches starts with, but for case. */
static struct slice fixed_start(const struct clause *clause)
{
    const char *text = clause->text;
    if (!is_pattern(clause))
        return slice_of(text);
    size_t length = clause->form == FORM_FUZZY ? 0 : word_length(text);
    for (size_t i = 0; clause->form == FORM_RANGE && i < length; i++)
        length = text[i] == clause->last[i] && !(text[i] & 0x80) ? length : i;
    if (clause->form == FORM_REGEX && strchr(text, '|'))
        length = 0;
    if (clause->form == FORM_REGEX && length && text[length] && !strchr(".[", text[length]))
        length = (size_t)(g_utf8_prev_char(text + length) - text); /* it may be repeated */
    return (struct slice){text, length};
}

/* The names with `prefix` that only the compiler knows, or only it knows to be defined. */
static bool walk_entity_names(struct term *term, const char *prefix, GError **error)
{
    struct store *store = snapshot_store(term->context->snapshot);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(file_vector) files = file_vector_new();
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(term->context->deadline);
    bool ok = store_entity_names(store, prefix, term->word_flags, 0, names, error);
    for (guint i = 0; ok && i < names->len; i++) {
        struct slice name = slice_of(names->pdata[i]);
        if (term_matches_word(term, matcher, name)) {
            ok = store_files_naming(store, name, term->word_flags, files, error);
            add_spelling(term, name);
        }
        if (regex_gave_up(matcher) || search_context_is_late(term->context)) {
            term->context->is_cut_short = true;
            term_leave_open(term);
            break;
        }
    }
    term->is_unknown_word &= files->count == 0;
    judge_files(term, files, VERDICT_MAYBE);
    return ok;
}

/* Those names are in bytewise order: ignoring case, only a first letter narrows them. */
static bool judge_by_compiler(struct term *term, struct slice start, GError **error)
{
    if (!snapshot_has_precision(term->context->snapshot))
        return true;
    g_autofree char *prefix = slice_dup(start);
    if (!term->ignores_case)
        return walk_entity_names(term, prefix, error);
    char first = *prefix;
    if (first & 0x80)
        return walk_entity_names(term, "", error);
    return walk_entity_names(term, (char[]){g_ascii_tolower(first), '\0'}, error) &&
           (!g_ascii_isalpha(first) ||
            walk_entity_names(term, (char[]){g_ascii_toupper(first), '\0'}, error));
}

static bool judge_by_words(struct term *term, struct slice start, GError **error)
{
    if (!term->ignores_case && !is_pattern(term->clause)) {
        const posting_vector *postings =
            snapshot_postings(term->context->snapshot, term->clause->text, error);
        if (postings && postings->count)
            judge_by_postings(term, start, postings);
        return postings != NULL;
    }
    size_t ascii = 0;
    while (ascii < start.length && !(start.data[ascii] & 0x80))
        ascii++;
    gunichar wide = g_utf8_get_char_validated(start.data + ascii, -1);
    if (!term->ignores_case || ascii == start.length || wide >= (gunichar)-2)
        return walk_words(term, start, !is_pattern(term->clause), error);

    /* The order of words folds only ASCII, so each case of another letter has its own place. */
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(g_free);
    case_variants_add(variants, wide);
    for (guint i = 0; i < variants->len; i++) {
        g_autofree char *prefix =
            g_strdup_printf("%.*s%s", (int)ascii, start.data, (char *)variants->pdata[i]);
        if (!walk_words(term, slice_of(prefix), false, error))
            return false;
    }
    return true;
}

struct overlay_walk {
    struct term *term;
    struct regex_matcher *matcher;
};

static void judge_overlay_word(const char *word, const struct indexed_file *file, void *data)
{
    const struct overlay_walk *walk = data;
    struct posting posting = {.content = file->content, .flags = file->flags};
    if (term_matches_word(walk->term, walk->matcher, slice_of(word)))
        judge_by_postings(walk->term, slice_of(word),
                          &(posting_vector){.items = &posting, .count = 1});
}

static void judge_by_overlay(struct term *term)
{
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(term->context->deadline);
    snapshot_overlay_words(term->context->snapshot, judge_overlay_word,
                           &(struct overlay_walk){term, matcher});
    term->context->is_cut_short |= regex_gave_up(matcher);
}

static void judge_by_lookup(struct term *term)
{
    term->is_unknown_word = term->is_typo || lookup_files(term->lookup)->count == 0;
    if (!term->is_typo)
        judge_files(term, lookup_files(term->lookup), verdict_of_posting(term));
}

/* Adds the definitions that macros make. */
static bool judge_by_inference(struct term *term, GError **error)
{
    if (term->word_flags != WORD_DEF || !(term->is_unknown_word || term->may_be_made))
        return true;
    struct search_context *context = term->context;
    bool is_deferred = false;
    if (context->is_brief && term->is_wanted && !term->is_unknown_word &&
        !resolve_macro_search_is_long(context->snapshot, term->clause->text, &is_deferred, error))
        return false;
    if (is_deferred)
        context->deferred_steps |= DEFERRED_MACROS;
    else if (start_lookup(term, error))
        judge_by_lookup(term);
    else
        return false;
    return true;
}

static bool judge(struct term *term, const uint8_t *within G_GNUC_UNUSED, GError **error)
{
    if (term->lookup || term->is_typo) {
        judge_by_lookup(term);
        return true;
    }
    if (term->clause->form == FORM_WILDCARD && strcmp(term->clause->text, "*") == 0) {
        term_leave_open(term);
        return true;
    }
    term->is_unknown_word = !is_pattern(term->clause);
    term->spellings = g_ptr_array_new_with_free_func(g_free);
    judge_by_overlay(term);
    struct slice start = fixed_start(term->clause);
    return judge_by_words(term, start, error) && judge_by_compiler(term, start, error) &&
           judge_by_inference(term, error);
}

/* Replaces the contents of `names` with at least the occurrences whose name matches. */
static void gather_names(const struct term *term, struct source *source, struct hit_range *range,
                         hit_vector *names)
{
    if (term->lookup) {
        lookup_hits(term->lookup, source, names);
    } else if (!term->spellings) {
        source_hits_in(source, range, names);
    } else {
        g_autoptr(hit_vector) some = hit_vector_new();
        for (guint i = 0; i < term->spellings->len; i++) {
            source_hits_of_in(source, slice_of(term->spellings->pdata[i]), range, some);
            vector_append(names, some->items, some->count);
        }
    }
}

unsigned possible_kinds(struct source *source, const struct hit *hit)
{
    if (hit->kind != KIND_UNKNOWN)
        return BIT(hit->kind);
    /* The uses of these are always known for what they are. */
    unsigned known = BIT(KIND_ARGUMENT) | BIT(KIND_LOCAL) | BIT(KIND_LABEL);
    if (source_language(source) == LANGUAGE_C && !hit->feeds_macro)
        known |= BIT(KIND_MEMBER) | BIT(KIND_STRUCT) | BIT(KIND_UNION) | BIT(KIND_ENUM);
    return ~known;
}

enum kind resolved_kind(struct source *source, const struct hit *hit)
{
    return hit->kind != KIND_UNKNOWN ? hit->kind : resolve_hit(source, hit).symbol.kind;
}

/* Only the resolver can tell a read from the address of a function. */
static bool has_access(struct source *source, const struct hit *hit, unsigned wanted)
{
    bool tells_addresses = !(wanted & ACCESS_READ) != !(wanted & ACCESS_ADDRESS);
    return wanted & (tells_addresses ? resolve_access(source, hit) : hit->access);
}

static bool name_fits(const struct term *term, struct source *source, struct regex_matcher *matcher,
                      const struct hit *hit)
{
    const struct narrowing *narrowing = &term->clause->narrowing;
    if (term->lookup)
        return !narrowing->kinds || (narrowing->kinds & possible_kinds(source, hit));
    return (term->word_flags != WORD_DEF || hit->role == ROLE_DEF) &&
           (term->spellings || term_matches_word(term, matcher, hit->name)) &&
           (!narrowing->access || has_access(source, hit, narrowing->access)) &&
           (!narrowing->kinds || (narrowing->kinds & BIT(resolved_kind(source, hit))));
}

static bool find(const struct term *term, struct source *source, guint line_limit,
                 struct hit_range *range, hit_vector *hits)
{
    g_autoptr(hit_vector) names = hit_vector_new();
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(term->context->deadline);
    gather_names(term, source, range, names);
    const struct narrowing *narrowing = &term->clause->narrowing;
    bool resolves = !term->lookup && (narrowing->kinds || narrowing->access);
    VECTOR_FOREACH (struct hit, hit, names) {
        if (resolves && line_limit == 1 && hits->count)
            break;
        if (resolves && search_context_is_late(term->context))
            return false;
        if (term->word_flags == WORD_DEF)
            hit_infer_head(hit);
        if (name_fits(term, source, matcher, hit) && term_allows(term, source, matcher, hit))
            *vector_push(hits) = *hit;
    }
    bool is_complete = !regex_gave_up(matcher);
    return is_complete && (!term->grep || term_grep(term, source, line_limit, range, hits));
}

const struct term_type word_term = {.prepare = prepare, .judge = judge, .find = find};
