#include "extract/scanner.h"

#include "extract/asm/assembly.h"
#include "extract/buildfiles/buildfiles.h"
#include "extract/devicetree/devicetree.h"
#include "extract/generators/generators.h"
#include "extract/scan/characters.h"
#include "extract/scan/cxx_cli.h"
#include "extract/scan/dialect.h"
#include "extract/scan/directives.h"
#include "extract/scan/extensions.h"
#include "extract/scan/keywords.h"
#include "extract/scan/placement.h"
#include "extract/tablegen/tablegen.h"
#include "util/lines.h"

static void reset(struct scan *scan, struct analysis *analysis, struct slice text,
                  enum language language)
{
    analysis->text = text;
    analysis->language = language;
    analysis->limit = NULL;
    word_table_reset(&analysis->words, keyword_table());
    analysis->occurrences.count = analysis->regions.count = 0;
    analysis->conditions.count = analysis->spans.count = 0;
    scan->code.count = scan->macros.count = scan->arms.count = 0;
    *vector_push(&scan->code) = (struct token){0};
    *vector_push(&scan->macros) = (struct token){0};
}

/* Removes the tokens that joined names absorbed, and keeps `arms` in step. */
static void drop_absorbed(token_vector *tokens, struct arm *arms, size_t arm_count)
{
    u32_vector moved_to = {0};
    vector_resize(&moved_to, arm_count ? tokens->count : 0);
    uint32_t kept = 0;
    for (size_t at = 0; at < tokens->count; at++) {
        if (moved_to.count)
            moved_to.items[at] = kept;
        if (!token_is_absorbed(&tokens->items[at]))
            tokens->items[kept++] = tokens->items[at];
    }
    tokens->count = kept;
    for (size_t i = 0; moved_to.count && i < arm_count; i++) {
        arms[i].first = moved_to.items[arms[i].first];
        arms[i].end = moved_to.items[arms[i].end];
    }
    vector_release(&moved_to);
}

/* The first arm from `index` on that only a C++ compiler reads, and that starts at or after the
 * token `from`; else the count of arms. */
static size_t next_cxx_arm(const struct scan *scan, const struct analysis *analysis, size_t index,
                           uint32_t from)
{
    for (; index < scan->arms.count; index++) {
        uint32_t test = analysis->conditions.items[index].expression;
        struct slice text = test == NONE ? slice_of("") : word_table_text(&analysis->words, test);
        if (scan->arms.items[index].first >= from &&
            (slice_starts_with(text, slice_of("defined(__cplusplus)")) ||
             slice_starts_with(text, slice_of("__cplusplus"))))
            break;
    }
    return index;
}

/* Marks the keywords of the arms for C++, where the rest of a header is C. Returns whether those
 * hold any C++; sets `is_all_cxx` instead if the rest does. */
static bool mark_cxx_arms(struct scan *scan, struct analysis *analysis, bool *is_all_cxx)
{
    struct token *tokens = scan->code.items;
    bool has_cxx = false;
    uint32_t from = 1;
    for (size_t at = 0; (at = next_cxx_arm(scan, analysis, at, from)) < scan->arms.count; at++) {
        const struct arm *arm = &scan->arms.items[at];
        *is_all_cxx |= dialect_is_cxx(analysis, tokens + from, tokens + arm->first);
        if (dialect_is_cxx(analysis, tokens + arm->first, tokens + arm->end)) {
            dialect_mark_keywords(analysis, tokens + arm->first, tokens + arm->end);
            has_cxx = true;
        }
        from = arm->end;
    }
    *is_all_cxx |= dialect_is_cxx(analysis, tokens + from, vector_last(&scan->code));
    return has_cxx;
}

/* A header that declares a class of Objective-C is in that language. */
static void find_objective_header(struct scan *scan, struct analysis *analysis)
{
    if (!extensions_is_objective_c(analysis, &scan->code))
        return;
    bool has_cxx = false;
    /* Its own words, such as @class, would pass for C++. */
    analysis->language = LANGUAGE_OBJC;
    extensions_apply(analysis, &scan->code);
    mark_cxx_arms(scan, analysis, &has_cxx);
    analysis->language = has_cxx ? LANGUAGE_OBJCXX : LANGUAGE_OBJC;
}

static void apply_dialect(struct scan *scan, struct analysis *analysis, GString *scratch)
{
    bool is_all_cxx = language_is_cxx(analysis->language);
    if (analysis->language == LANGUAGE_C_OR_CXX) {
        bool has_cxx = mark_cxx_arms(scan, analysis, &is_all_cxx);
        bool has_cxx_macros =
            dialect_is_cxx(analysis, scan->macros.items + 1, vector_last(&scan->macros));
        is_all_cxx |=
            has_cxx_macros && !has_cxx && next_cxx_arm(scan, analysis, 0, 0) == scan->arms.count;
        analysis->language = is_all_cxx || has_cxx || has_cxx_macros ? LANGUAGE_CXX : LANGUAGE_C;
    } else if (language_embeds_c(analysis->language) && !is_all_cxx) {
        mark_cxx_arms(scan, analysis, &is_all_cxx);
        analysis->language += is_all_cxx;
    }
    if (language_of_code(analysis->language) == LANGUAGE_C)
        return;
    if (language_of_code(analysis->language) != LANGUAGE_CXX) {
        extensions_apply(analysis, &scan->code);
        extensions_apply(analysis, &scan->macros);
    }
    if (is_all_cxx)
        dialect_mark_keywords(analysis, scan->code.items + 1, vector_last(&scan->code));
    if (is_all_cxx && analysis->language == LANGUAGE_CXX)
        cxx_cli_apply(analysis, &scan->code);
    if (language_is_cxx(analysis->language)) {
        dialect_mark_keywords(analysis, scan->macros.items + 1, vector_last(&scan->macros));
        dialect_join_names(analysis, &scan->code, scratch);
        dialect_join_names(analysis, &scan->macros, scratch);
    }
    drop_absorbed(&scan->code, scan->arms.items, scan->arms.count);
    drop_absorbed(&scan->macros, NULL, 0);
}

static void read_tokens(struct directives *directives)
{
    switch (directives->lexer->analysis->language) {
    case LANGUAGE_DYNASM:
    case LANGUAGE_DYNASM_CXX:
        dynasm_scan(directives);
        break;
    case LANGUAGE_YACC:
    case LANGUAGE_YACC_CXX:
        yacc_scan(directives);
        break;
    case LANGUAGE_LEX:
    case LANGUAGE_LEX_CXX:
        flex_scan(directives);
        break;
    default:
        directives_read_code(directives);
        break;
    }
}

static void scan_c_family(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct scan *scan = directives->scan;
    read_tokens(directives);
    directives_finish(directives);
    *vector_push(&scan->code) = (struct token){.offset = (uint32_t)lexer->analysis->text.length,
                                               .flags = TOKEN_STARTS_LINE};
    if (lexer->analysis->language == LANGUAGE_C_OR_CXX &&
        assembly_take_macros(lexer->analysis, &scan->code))
        drop_absorbed(&scan->code, scan->arms.items, scan->arms.count);
    if (lexer->has_at_sign && lexer->analysis->language == LANGUAGE_C_OR_CXX)
        find_objective_header(scan, lexer->analysis);
    if (!language_is_objective(lexer->analysis->language) &&
        placement_absorb(lexer->analysis, &scan->code, lexer->has_at_sign))
        drop_absorbed(&scan->code, scan->arms.items, scan->arms.count);
    apply_dialect(scan, lexer->analysis, lexer->scratch);
}

static void scan_build_file(struct directives *directives)
{
    static void (*const readers[])(struct analysis *) = {[LANGUAGE_KCONFIG] = kconfig_scan,
                                                         [LANGUAGE_DEFCONFIG] = defconfig_scan,
                                                         [LANGUAGE_MAKE] = make_scan,
                                                         [LANGUAGE_CMAKE] = cmake_scan,
                                                         [LANGUAGE_DT_BINDING] = binding_scan};
    struct analysis *analysis = directives->lexer->analysis;
    if (analysis->language == LANGUAGE_DEVICETREE)
        devicetree_scan(directives);
    else
        readers[analysis->language](analysis);
}

void scan_source(struct scan *scan, struct analysis *analysis, struct slice text,
                 enum language language)
{
    if (extensions_is_impostor(text, language) || generator_is_impostor(text, language))
        language = LANGUAGE_TEXT;
    reset(scan, analysis, text, language);
    struct lexer lexer = {.analysis = analysis,
                          .at = text.data + bom_length(text),
                          .end = text.data + text.length,
                          .line_ends = 1};
    if (language == LANGUAGE_TEXT) {
        record_prose(analysis, lexer.at, lexer.end, WORD_IN_TEXT, false);
        return;
    }
    lexer.scratch = g_string_new(NULL);
    struct directives directives = {
        .lexer = &lexer, .scan = scan, .open_arm = NONE, .guard.arm = NONE};
    if (language == LANGUAGE_ASSEMBLY)
        assembly_scan(&directives);
    else if (language == LANGUAGE_TABLEGEN)
        tablegen_scan(&directives);
    else if (language_is_build(language))
        scan_build_file(&directives);
    else
        scan_c_family(&directives);
    g_string_free(lexer.scratch, TRUE);
}

void scan_release(struct scan *scan)
{
    vector_release(&scan->code);
    vector_release(&scan->macros);
    vector_release(&scan->arms);
}
