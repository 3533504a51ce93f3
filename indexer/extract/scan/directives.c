#include "extract/scan/directives.h"

#include "extract/scan/characters.h"

/* Finding the conditions of a place takes a step for each level. */
#define IF_DEPTH_MAX 256
#define TOO_DEEP \
    "an #if nested more than " G_STRINGIFY(IF_DEPTH_MAX) " deep is not recorded as a condition"

enum { TOKENS_BEFORE_GUARD_MAX = 8 };

enum test { TEST_EXPRESSION, TEST_DEFINED, TEST_UNDEFINED, TEST_NONE };

/* Reads the rest of the line onto the end of the macro tokens; returns where they start. */
static size_t read_rest(struct directives *directives)
{
    size_t first = directives->scan->macros.count;
    if (directives->lex_line)
        directives->lex_line(directives->line_lexer, &directives->scan->macros);
    else
        lex_tokens(directives->lexer, &directives->scan->macros, LEX_LINE);
    return first;
}

static void pass_rest(struct directives *directives)
{
    size_t first = read_rest(directives);
    directives->scan->macros.count = first;
}

/* Reads the name after #define, #undef or #ifdef, which may be spelt like a keyword. */
static struct occurrence *read_macro_name(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    lex_skip_blanks(lexer);
    const char *start = lexer->at;
    uint32_t word = lex_word(lexer);
    if (word == NONE)
        return NULL;
    uint32_t index = lex_add_occurrence(lexer, start, word);
    struct occurrence *name = &lexer->analysis->occurrences.items[index];
    name->kind = KIND_MACRO;
    return name;
}

/* Defines the parameters from token `at` on, binds their uses, and returns the body's start. */
static size_t bind_parameters(struct directives *directives, size_t at)
{
    struct analysis *analysis = directives->lexer->analysis;
    const token_vector *tokens = &directives->scan->macros;
    u32_vector *parameter_of = &directives->parameter_of;
    while (parameter_of->count < analysis->words.words.count)
        *vector_push(parameter_of) = 0;

    size_t body = tokens->count;
    uint32_t first_parameter = NONE;
    for (; at < tokens->count; at++) {
        const struct token *token = &tokens->items[at];
        if (token->kind == TOKEN_CLOSE_PAREN && body == tokens->count)
            body = at + 1;
        if (token->kind != TOKEN_NAME)
            continue;
        struct occurrence *name = token_occurrence(analysis, token);
        if (at < body) {
            first_parameter = MIN(first_parameter, token->link);
            parameter_of->items[name->word] = token->link;
            name->role = ROLE_DEF;
        }
        /* Entries of earlier macros have lower indices, and so need no clearing. */
        if (parameter_of->items[name->word] >= first_parameter) {
            name->kind = KIND_ARGUMENT;
            name->binding = analysis->occurrences.items[parameter_of->items[name->word]].offset;
        }
    }
    return body;
}

static unsigned macro_form(const struct analysis *analysis, const struct token *first)
{
    if (first->kind == TOKEN_NAME)
        return slice_starts_with(token_text(analysis, first), slice_of("__")) ? KNOWN_SPECIFIER : 0;
    bool specifies = token_starts_declaration(first->kind) || first->kind == TOKEN_ATTRIBUTE ||
                     first->kind == TOKEN_OPEN_BRACKET;
    return specifies ? KNOWN_SPECIFIER : KNOWN_VALUE;
}

/* Whether a macro's tokens from `first` on only say that it is defined. */
static bool is_flag_body(const struct analysis *analysis, const token_vector *tokens, size_t first)
{
    return first == tokens->count ||
           (first + 1 == tokens->count &&
            (tokens->items[first].kind != TOKEN_NUMBER ||
             slice_equal(token_text(analysis, &tokens->items[first]), slice_of("1"))));
}

static void read_define(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct analysis *analysis = lexer->analysis;
    token_vector *tokens = &directives->scan->macros;
    struct occurrence *name = read_macro_name(directives);
    if (!name)
        return;
    name->role = ROLE_DEF;
    struct region region = {.start = lex_offset(lexer),
                            .name_offset = name->offset,
                            .word = name->word,
                            .qualifier = NONE,
                            .parent = NONE,
                            .kind = KIND_MACRO};
    bool has_parameters = *skip_splices(lexer->at) == '(';

    size_t known = analysis->occurrences.count;
    size_t first = read_rest(directives);
    if (directives->open_arm == directives->guard.arm && region.word == directives->guard.word)
        directives->guard.is_defined = is_flag_body(analysis, tokens, first);
    else
        directives->guard.has_content = true;
    if (!has_parameters)
        analysis->words.words.items[region.word].known |=
            first == tokens->count ? KNOWN_SPECIFIER : macro_form(analysis, &tokens->items[first]);
    if (analysis->occurrences.count == known) {
        tokens->count = first;
        return;
    }
    region.end = lex_offset(lexer);
    *vector_push(&analysis->regions) = region;
    size_t body = has_parameters ? bind_parameters(directives, first) : first;
    memmove(&tokens->items[first], &tokens->items[body],
            (tokens->count - body) * sizeof *tokens->items);
    tokens->count -= body - first;
    *vector_push(tokens) = (struct token){.offset = region.end};
}

/* Appends `defined(NAME)` for the operator at `token`; returns the last token that it took. */
static const struct token *append_defined(struct analysis *analysis, const struct token *token,
                                          GString *out)
{
    bool parenthesised = token[1].kind == TOKEN_OPEN_PAREN;
    const struct token *operand = token + (parenthesised ? 2 : 1);
    token_occurrence(analysis, token)->word = NONE;
    g_string_append(out, "defined");
    if (operand->kind != TOKEN_NAME || (parenthesised && operand[1].kind != TOKEN_CLOSE_PAREN))
        return token;
    struct slice name = token_text(analysis, operand);
    token_occurrence(analysis, operand)->kind = KIND_MACRO;
    g_string_append_printf(out, "(%.*s)", (int)name.length, name.data);
    return parenthesised ? operand + 1 : operand;
}

/* Writes the rest of the line with single blanks. Returns the word of NAME if it is
 * `!defined(NAME)`. */
static uint32_t read_expression(struct directives *directives, GString *out)
{
    struct analysis *analysis = directives->lexer->analysis;
    token_vector *tokens = &directives->scan->macros;
    size_t first = read_rest(directives);
    size_t count = tokens->count - first;
    *vector_push(tokens) = (struct token){0};
    const struct token *start = &tokens->items[first];
    uint32_t undefined = NONE;
    if ((count == 3 || count == 5) && start->kind == TOKEN_NOT &&
        token_is_name(analysis, start + 1, "defined") && start[count / 2 + 1].kind == TOKEN_NAME)
        undefined = token_occurrence(analysis, &start[count / 2 + 1])->word;

    g_string_truncate(out, 0);
    bool is_in_path = false;
    for (const struct token *token = start; token->kind != TOKEN_END; token++) {
        if (token > start && token[-1].offset + token[-1].length != token->offset)
            g_string_append_c(out, ' ');
        if (token_is_name(analysis, token, "defined")) {
            token = append_defined(analysis, token, out);
            continue;
        }
        struct slice text = token_text(analysis, token);
        append_slice(out, text);
        if (token->kind == TOKEN_NAME && token[1].kind == TOKEN_OPEN_PAREN)
            token_occurrence(analysis, token)->access = ACCESS_CALL;
        /* __has_include(<sys/file.h>) */
        is_in_path = token->kind == TOKEN_LESS ? token[-1].kind == TOKEN_OPEN_PAREN
                                               : is_in_path && token->kind != TOKEN_GREATER;
        if (is_in_path && token->kind == TOKEN_NAME)
            token_occurrence(analysis, token)->is_keyword = true;
    }
    tokens->count = first;
    return undefined;
}

/* Returns the word of the test's text, and in `undefined` that of the macro which it requires to
 * be undefined; each may be NONE. */
static uint32_t read_test(struct directives *directives, enum test test, uint32_t *undefined)
{
    struct word_table *words = &directives->lexer->analysis->words;
    GString *text = directives->lexer->scratch;
    *undefined = NONE;
    if (test == TEST_EXPRESSION) {
        *undefined = read_expression(directives, text);
    } else {
        const struct occurrence *name = test == TEST_NONE ? NULL : read_macro_name(directives);
        uint32_t word = name ? name->word : NONE;
        pass_rest(directives);
        if (word == NONE)
            return NONE;
        struct slice spelt = word_table_text(words, word);
        g_string_assign(text, test == TEST_UNDEFINED ? "!defined(" : "defined(");
        append_slice(text, spelt);
        g_string_append_c(text, ')');
        if (test == TEST_UNDEFINED)
            *undefined = word;
    }
    return word_table_intern_copy(words, slice_of_string(text));
}

static bool is_never_true(const struct analysis *analysis, uint32_t expression)
{
    struct slice test = word_table_text(&analysis->words, expression);
    return slice_equal(test, slice_of("0")) ||
           (language_of_code(analysis->language) == LANGUAGE_C &&
            slice_equal(test, slice_of("defined(__cplusplus)")));
}

/* `undefined` is as read_test gives it. */
static void add_arm(struct directives *directives, uint32_t expression, uint32_t undefined,
                    uint32_t previous)
{
    struct scan *scan = directives->scan;
    struct analysis *analysis = directives->lexer->analysis;
    uint32_t index = (uint32_t)scan->arms.count;

    if (previous != NONE)
        scan->arms.items[previous].next = index;
    else if (undefined != NONE && directives->open_arm == NONE && !directives->guard.is_found &&
             scan->code.count <= TOKENS_BEFORE_GUARD_MAX)
        directives->guard = (struct guard){.arm = index, .word = undefined};
    *vector_push(&analysis->conditions) = (struct condition){
        .start = lex_offset(directives->lexer), .expression = expression, .previous = previous};
    *vector_push(&scan->arms) = (struct arm){
        .first = (uint32_t)scan->code.count,
        .outer = directives->open_arm,
        .next = NONE,
        .balance = -directives->lexer->depth,
        .never = expression != NONE && is_never_true(analysis, expression),
    };
    directives->open_arm = index;
}

static void open_arm(struct directives *directives, enum test test, uint32_t previous)
{
    uint32_t undefined;
    uint32_t expression = read_test(directives, test, &undefined);
    add_arm(directives, expression, undefined, previous);
}

/* Reads the names in a test that gets no arm. */
static void pass_arm(struct directives *directives, enum test test)
{
    uint32_t undefined;
    read_test(directives, test, &undefined);
    directives->lexer->analysis->limit = TOO_DEEP;
}

/* Returns the arm that it closed, or NONE. */
static uint32_t close_arm(struct directives *directives, uint32_t offset)
{
    uint32_t index = directives->open_arm;
    if (index == NONE)
        return NONE;
    struct arm *arm = &directives->scan->arms.items[index];
    arm->end = (uint32_t)directives->scan->code.count;
    arm->balance += directives->lexer->depth;
    directives->lexer->analysis->conditions.items[index].end = offset;
    directives->open_arm = arm->outer;
    struct guard *guard = &directives->guard;
    if (index == guard->arm && guard->is_defined && (guard->has_content || arm->end > arm->first)) {
        directives->lexer->analysis->conditions.items[index].expression = NONE;
        guard->is_found = true;
    }
    return index;
}

enum directive {
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_IF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_MESSAGE,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_OTHER,
};

static const struct directive_form {
    const char *name;
    enum directive directive;
    enum test test;
} forms[] = {
    {"define", DIRECTIVE_DEFINE, TEST_NONE},
    {"include", DIRECTIVE_INCLUDE, TEST_NONE},
    {"cmakedefine", DIRECTIVE_DEFINE, TEST_NONE},
    {"cmakedefine01", DIRECTIVE_DEFINE, TEST_NONE},
    {"mesondefine", DIRECTIVE_DEFINE, TEST_NONE},
    {"endif", DIRECTIVE_ENDIF, TEST_NONE},
    {"ifdef", DIRECTIVE_IF, TEST_DEFINED},
    {"ifndef", DIRECTIVE_IF, TEST_UNDEFINED},
    {"if", DIRECTIVE_IF, TEST_EXPRESSION},
    {"else", DIRECTIVE_ELSE, TEST_NONE},
    {"elif", DIRECTIVE_ELSE, TEST_EXPRESSION},
    {"elifdef", DIRECTIVE_ELSE, TEST_DEFINED},
    {"elifndef", DIRECTIVE_ELSE, TEST_UNDEFINED},
    {"undef", DIRECTIVE_UNDEF, TEST_NONE},
    {"include_next", DIRECTIVE_INCLUDE, TEST_NONE},
    {"import", DIRECTIVE_INCLUDE, TEST_NONE},
    {"embed", DIRECTIVE_INCLUDE, TEST_NONE},
    {"error", DIRECTIVE_MESSAGE, TEST_NONE},
    {"warning", DIRECTIVE_MESSAGE, TEST_NONE},
    {"pragma", DIRECTIVE_PRAGMA, TEST_NONE},
    {NULL, DIRECTIVE_OTHER, TEST_NONE},
};

/* Passes a word that is part of a directive's syntax. */
static struct slice read_keyword(struct lexer *lexer)
{
    lex_skip_blanks(lexer);
    uint32_t word = lex_word(lexer);
    if (word == NONE)
        return slice_of("");
    lexer->analysis->words.words.items[word].flags |= WORD_IN_TEXT;
    return word_table_text(&lexer->analysis->words, word);
}

static const struct directive_form *form_of(struct slice name)
{
    const struct directive_form *form = forms;
    while (form->name && !slice_equal(name, slice_of(form->name)))
        form++;
    return form;
}

bool directives_know(struct slice name)
{
    return form_of(name)->name != NULL;
}

void directives_read_code(struct directives *directives)
{
    while (lex_tokens(directives->lexer, &directives->scan->code, LEX_CODE))
        directives_read_line(directives);
}

void directives_read_line(struct directives *directives)
{
    uint32_t start = lex_offset(directives->lexer) - 1;
    directives_read_rest(directives, start, read_keyword(directives->lexer));
}

void directives_read_rest(struct directives *directives, uint32_t start, struct slice name)
{
    struct lexer *lexer = directives->lexer;
    const struct directive_form *form = form_of(name);
    switch (form->directive) {
    case DIRECTIVE_DEFINE:
        read_define(directives);
        break;
    case DIRECTIVE_UNDEF:
        read_macro_name(directives);
        break;
    case DIRECTIVE_INCLUDE:
        directives->guard.has_content = true;
        lex_rest_as_spans(lexer, SPAN_INCLUDE);
        break;
    case DIRECTIVE_MESSAGE:
        lex_rest_as_spans(lexer, SPAN_STRING);
        break;
    case DIRECTIVE_IF:
        if (++directives->depth > IF_DEPTH_MAX)
            pass_arm(directives, form->test);
        else
            open_arm(directives, form->test, NONE);
        break;
    case DIRECTIVE_ELSE:
        if (directives->depth > IF_DEPTH_MAX)
            pass_arm(directives, form->test);
        else if (directives->depth > 0)
            open_arm(directives, form->test, close_arm(directives, start));
        break;
    case DIRECTIVE_ENDIF:
        if (directives->depth > 0 && directives->depth-- <= IF_DEPTH_MAX)
            close_arm(directives, start);
        break;
    case DIRECTIVE_PRAGMA:
        name = read_keyword(lexer);
        if (slice_equal(name, slice_of("mark")) || slice_equal(name, slice_of("region")) ||
            slice_equal(name, slice_of("endregion")))
            lex_rest_as_spans(lexer, SPAN_COMMENT);
        break;
    case DIRECTIVE_OTHER:
        break;
    }
    if (!is_line_end(*lexer->at))
        pass_rest(directives);
}

void directives_follow_condition(struct directives *directives, uint32_t start, struct slice name,
                                 uint32_t test)
{
    enum directive directive = form_of(name)->directive;
    directives->depth += directive == DIRECTIVE_IF;
    if (directives->depth > IF_DEPTH_MAX) {
        directives->lexer->analysis->limit = TOO_DEEP;
    } else if (directives->depth > 0) {
        uint32_t previous = directive == DIRECTIVE_IF ? NONE : close_arm(directives, start);
        if (previous != NONE)
            directives->scan->arms.items[previous].end =
                directives->scan->arms.items[previous].first;
        if (directive != DIRECTIVE_ENDIF)
            add_arm(directives, test, NONE, previous);
    }
    directives->depth -= directive == DIRECTIVE_ENDIF && directives->depth > 0;
}

void directives_finish(struct directives *directives)
{
    while (directives->open_arm != NONE)
        close_arm(directives, lex_offset(directives->lexer));
    vector_release(&directives->parameter_of);
}
