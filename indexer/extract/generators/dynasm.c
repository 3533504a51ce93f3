/* The lines of a file, and the C among them. */
#include "extract/generators/dynasm.h"

#include "extract/generators/generators.h"

/* Each case is a function that its constant heads. Cases that share their code leave it to the
 * first, as the two heads of a function do. */
static void close_cases(struct dynasm *dynasm)
{
    struct analysis *analysis = dynasm->analysis;
    for (size_t i = 0; dynasm->cases_have_code && i < dynasm->cases.count; i++) {
        const struct dynasm_case *each = &dynasm->cases.items[i];
        struct occurrence *name = &analysis->occurrences.items[each->occurrence];
        name->heads_function = true;
        uint32_t region = region_begin(analysis, text_at(analysis, each->start), name);
        region_extend(analysis, region, text_at(analysis, i ? each->end : dynasm->c_end));
    }
    dynasm->cases.count = 0;
    dynasm->cases_have_code = false;
    dynasm->label = NONE;
}

static void follow_cases(struct dynasm *dynasm, const struct token *token)
{
    if (token->kind == TOKEN_SWITCH && dynasm->dynamic_depth &&
        dynasm->depth == dynasm->dynamic_depth) {
        dynasm->switch_depth = dynasm->depth + 1;
        close_cases(dynasm);
    }
    if (!dynasm->switch_depth || dynasm->depth != dynasm->switch_depth)
        return;
    if (token->kind == TOKEN_CASE || token->kind == TOKEN_DEFAULT) {
        if (dynasm->cases_have_code || token[-1].kind != TOKEN_COLON)
            close_cases(dynasm);
    } else if (token->kind == TOKEN_COLON && token[-1].kind == TOKEN_NAME &&
               token[-2].kind == TOKEN_CASE) {
        *vector_push(&dynasm->cases) =
            (struct dynasm_case){token[-1].link, token[-2].offset, token->offset + 1};
    }
}

static void close_block(struct dynasm *dynasm, bool is_at_margin)
{
    /* The arms of an #if may each have opened the same block. */
    dynasm->depth = is_at_margin || !dynasm->depth ? 0 : dynasm->depth - 1;
    if (dynasm->depth < dynasm->switch_depth) {
        close_cases(dynasm);
        dynasm->switch_depth = 0;
    }
    if (dynasm->depth < dynasm->dynamic_depth)
        dynasm->dynamic_depth = 0;
    if (dynasm->depth < dynasm->label_depth)
        dynasm->label = NONE;
}

static void read_c_token(struct dynasm *dynasm)
{
    bool is_at_margin = embedded_is_at_margin(dynasm->lexer);
    struct token *token = embedded_read_token(dynasm->directives);
    if (!token)
        return;
    if (token->kind == TOKEN_NAME) {
        struct occurrence *name = token_occurrence(dynasm->analysis, token);
        if (dynasm_bind(dynasm, name))
            *token = (struct token){token->offset, name->word, token->length, TOKEN_VALUE, 0};
        else
            dynasm_word(dynasm, name->word)->is_in_c = true;
    }
    if (dynasm->macro != NONE)
        return;
    follow_cases(dynasm, token);
    if (token->kind == TOKEN_OPEN_BRACE)
        dynasm->depth++;
    else if (token->kind == TOKEN_CLOSE_BRACE)
        close_block(dynasm, is_at_margin);
    dynasm->c_end = token->offset + token->length;
}

/* From past the bar. As in DynASM, neither quotes nor brackets hide a `//` or a `;`. */
static void read_assembly_line(struct dynasm *dynasm)
{
    struct lexer *lexer = dynasm->lexer;
    const char *line_end = find_line_end(dynasm->analysis, lexer->at);
    const char *comment = memmem(lexer->at, (size_t)(line_end - lexer->at), "//", 2);
    const char *code_end = comment ? comment : line_end;
    for (;;) {
        while (lexer->at < code_end && (g_ascii_isspace(*lexer->at) || *lexer->at == ';'))
            lexer->at++;
        if (lexer->at >= code_end)
            break;
        const char *end = memchr(lexer->at, ';', (size_t)(code_end - lexer->at));
        dynasm->statement_end = trim_end(lexer->at, end ? end : code_end);
        dynasm_read_statement(dynasm);
        dynasm->c_end = lex_offset(lexer);
    }
    lexer->at = comment ? record_span(dynasm->analysis, comment, line_end, SPAN_COMMENT) : line_end;
}

void dynasm_scan(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct dynasm dynasm = {.directives = directives,
                            .lexer = lexer,
                            .analysis = lexer->analysis,
                            .macros = dynasm_macros_new(lexer->analysis),
                            .macro = NONE,
                            .label = NONE};
    while (embedded_skip_space(lexer)) {
        if (*lexer->at != '|' || !lexer->line_ends)
            read_c_token(&dynasm);
        else if (*++lexer->at == '|')
            lexer->at++;
        else
            read_assembly_line(&dynasm);
    }
    dynasm_close_macro(&dynasm);
    close_cases(&dynasm);
    dynasm_macros_free(dynasm.macros);
    vector_release(&dynasm.words);
    vector_release(&dynasm.cases);
}
