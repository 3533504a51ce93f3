#include "extract/analyser.h"

#include "extract/c/objc.h"
#include "extract/c/parse.h"
#include "extract/c/passes.h"
#include "extract/c/uses.h"
#include "extract/devicetree/devicetree.h"
#include "extract/scanner.h"
#include "util/path.h"

/* Raise it with any change that touches every language, such as to what a word is. */
enum { ANALYSER_VERSION = 4 };

struct analyser {
    const struct grammar_spec *grammars;
    struct analysis analysis;
    struct scan scan;
    struct passes passes;
    struct parser parser;
};

static uint32_t mix(uint32_t hash, const char *text)
{
    return (uint32_t)XXH3_64bits_withSeed(text, strlen(text), hash);
}

int64_t analyser_identity(enum language language, bool is_by_content)
{
    uint32_t hash =
        mix(mix(ANALYSER_VERSION, language_name(language)), language_specs[language].version);
    if (language >= LANGUAGE_FIRST_GRAMMAR)
        hash = mix(hash, ENGINE_VERSION);
    for (enum language other = 0; is_by_content && other < language_count; other++)
        if (other == LANGUAGE_TEXT || *language_specs[other].interpreters)
            hash = mix(hash, language_specs[other].interpreters);
    return (int32_t)hash;
}

struct analyser *analyser_new(const struct grammar_spec *grammars)
{
    struct analyser *analyser = g_new0(struct analyser, 1);
    analyser->grammars = grammars;
    analyser->parser.readings = readings_new();
    return analyser;
}

void analyser_trim(struct analyser *analyser)
{
    analysis_release(&analyser->analysis);
    scan_release(&analyser->scan);
    passes_release(&analyser->passes);
    parser_release(&analyser->parser);
}

void analyser_free(struct analyser *analyser)
{
    if (!analyser)
        return;
    analyser_trim(analyser);
    readings_free(analyser->parser.readings);
    g_free(analyser);
}

static void mark_uses(struct analysis *analysis, token_vector *tokens)
{
    brackets_pair(tokens, analysis->text.data);
    if (language_is_objective(analysis->language))
        objc_mark_messages(analysis, tokens);
    uses_mark(analysis, tokens);
}

/* Where there is no parser, as in assembly: the names after `MACRO(` on its line. */
static void mark_fed_by_line(struct analysis *analysis)
{
    const char *text = analysis->text.data;
    bool is_in_use = false;
    uint32_t at = 0;
    VECTOR_FOREACH (struct occurrence, name, &analysis->occurrences) {
        for (; is_in_use && at < name->offset; at++)
            is_in_use = text[at] != '\n' && text[at] != '\r';
        name->feeds_macro = is_in_use;
        at = name->offset + name->length;
        is_in_use |= (name->access & ACCESS_CALL) && at < analysis->text.length && text[at] == '(';
    }
}

static void parse(struct analyser *analyser)
{
    struct analysis *analysis = &analyser->analysis;
    if (!language_is_c_family(analysis->language)) {
        mark_fed_by_line(analysis);
        return;
    }
    mark_uses(analysis, &analyser->scan.macros);
    VECTOR_FOREACH (const struct token, token, &analyser->scan.macros)
        if (token->kind == TOKEN_NAME && token_selects_member(token[-1].kind))
            uses_add_member_term(analysis, token);
        else if (token->kind == TOKEN_NAME)
            token_occurrence(analysis, token)->feeds_macro = true;

    passes_start(&analyser->passes, &analyser->scan);
    for (token_vector *run; (run = passes_next(&analyser->passes));) {
        mark_uses(analysis, run);
        parser_start(&analyser->parser, analysis, analyser->passes.number == 1);
        parse_statements(&analyser->parser, run->items + 1, vector_last(run), CONTEXT_FILE);
    }
    if (analyser->passes.is_cut)
        analysis->limit = "too many #if arms split a statement; the last are indexed by name only";
}

static void add_included_sources(struct analysis *analysis)
{
    VECTOR_FOREACH (const struct span, span, &analysis->spans) {
        if (span->kind != SPAN_INCLUDE || span->end - span->start < sizeof "<>")
            continue;
        g_autofree char *path =
            g_strndup(analysis->text.data + span->start + 1, span->end - span->start - 2);
        if (!path_is_translation_unit(path) && !g_str_has_suffix(path, ".dts"))
            continue;
        g_autofree char *term = g_strconcat(INCLUDED_SOURCE_PREFIX, path_name(path), NULL);
        uint32_t word = word_table_intern_copy(&analysis->words, slice_of(term));
        analysis->words.words.items[word].flags |= WORD_FEEDS_MACRO;
    }
}

/* Drops the occurrences that were keywords, and sums up the rest in their words' flags. */
static void summarise(struct analysis *analysis)
{
    size_t kept = 0;
    analysis->definitions = 0;
    VECTOR_FOREACH (struct occurrence, occurrence, &analysis->occurrences) {
        if (occurrence->word == NONE)
            continue;
        if (occurrence->is_keyword) {
            analysis->words.words.items[occurrence->word].flags |= WORD_IN_TEXT;
            continue;
        }
        occurrence->feeds_macro &= occurrence->role == ROLE_REF && occurrence->binding == NONE;
        unsigned flags = occurrence->feeds_macro ? WORD_NAME | WORD_FEEDS_MACRO : WORD_NAME;
        if (occurrence->role == ROLE_DEF) {
            flags |= occurrence->binding == NONE ? WORD_DEF | WORD_GLOBAL_DEF : WORD_DEF;
            analysis->definitions++;
        } else if (occurrence->role == ROLE_DECL) {
            flags |= WORD_DECL;
        }
        occurrence->heads_function &= occurrence->role == ROLE_REF && occurrence->binding == NONE;
        flags |= occurrence->heads_function ? WORD_DEF | WORD_GLOBAL_DEF : 0;
        flags |= !(flags & WORD_GLOBAL_DEF)        ? WORD_USED
                 : occurrence->kind == KIND_MEMBER ? 0
                                                   : WORD_NON_MEMBER_DEF;
        analysis->words.words.items[occurrence->word].flags |= flags;
        analysis->occurrences.items[kept++] = *occurrence;
    }
    analysis->occurrences.count = kept;
}

const struct analysis *analyser_run(struct analyser *analyser, struct slice text,
                                    enum language language)
{
    analyser->analysis.clauses.count = 0;
    if (language >= LANGUAGE_FIRST_GRAMMAR) {
        engine_run(&analyser->grammars[language - LANGUAGE_FIRST_GRAMMAR], &analyser->analysis,
                   text, language);
    } else {
        scan_source(&analyser->scan, &analyser->analysis, text, language);
        if (language_has_preprocessor(language))
            parse(analyser);
        if (language_is_c_family(analyser->analysis.language))
            compatible_add_in_c(&analyser->analysis);
        add_included_sources(&analyser->analysis);
    }
    summarise(&analyser->analysis);
    return &analyser->analysis;
}
