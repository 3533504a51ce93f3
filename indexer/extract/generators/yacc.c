/* Yacc and Bison. Both sections before the last are read by one loop, since Bison allows
 * declarations among the rules. */
#include "extract/generators/embedded.h"
#include "extract/generators/generators.h"

/* What the names and braces after a directive are. */
enum operands {
    OPERANDS_SYMBOLS, /* and actions */
    OPERANDS_TOKENS,
    OPERANDS_PRECEDENCE, /* tokens, which it defines unless they are declared already */
    OPERANDS_CODE,
    OPERANDS_UNION,
    OPERANDS_PARAMETERS,
    OPERANDS_PREFIX,
    OPERANDS_OPTIONS,
};

static const struct {
    enum operands operands;
    const char *names;
} directives_known[] = {
    {OPERANDS_SYMBOLS, "type nterm start prec empty dprec merge destructor printer initial-action"},
    {OPERANDS_TOKENS, "token term"},
    {OPERANDS_PRECEDENCE, "left right nonassoc precedence binary"},
    {OPERANDS_CODE, "code"},
    {OPERANDS_UNION, "union"},
    {OPERANDS_PARAMETERS, "parse-param param"},
    {OPERANDS_PREFIX, "name-prefix name_prefix"},
};

struct yacc {
    struct directives *directives;
    struct lexer *lexer;
    struct analysis *analysis;
    enum operands operands;
    struct slice prefix;     /* of the parser's name */
    token_vector parameters; /* the parser's, which are declared once its body opens */
    byte_vector kinds;       /* by word: KIND_RULE or KIND_ENUMERATOR, once it is defined */
    u32_vector uses;         /* of symbols, as occurrences */
    u32_vector tags;         /* the occurrences that stand alone in <angles> */
    bool has_union;
    uint32_t parser, rule; /* the open regions, or NONE */
    /* A name starts a rule if a colon follows, so it joins the open rule only after that. */
    uint32_t pending;
};

static uint8_t *kind_of(struct yacc *yacc, uint32_t word)
{
    while (yacc->kinds.count <= word)
        *vector_push(&yacc->kinds) = KIND_UNKNOWN;
    return &yacc->kinds.items[word];
}

static void settle_pending(struct yacc *yacc)
{
    if (yacc->pending == NONE)
        return;
    const struct occurrence *name = &yacc->analysis->occurrences.items[yacc->pending];
    region_extend(yacc->analysis, yacc->rule, text_at(yacc->analysis, name->offset + name->length));
    yacc->pending = NONE;
}

static void start_rule(struct yacc *yacc)
{
    struct occurrence *name = &yacc->analysis->occurrences.items[yacc->pending];
    name->role = ROLE_DEF;
    name->kind = *kind_of(yacc, name->word) = KIND_RULE;
    yacc->rule = region_begin(yacc->analysis, text_at(yacc->analysis, name->offset), name);
    yacc->operands = OPERANDS_SYMBOLS;
    yacc->pending = NONE;
}

/* Past `[name]`, by which an action may refer to a symbol; `at` if there is none. */
static const char *skip_alias(const struct lexer *lexer, const char *at)
{
    const char *end = *at == '[' ? embedded_name_end(lexer, at + 1, ".-") : at;
    return end > at && *end == ']' ? end + 1 : at;
}

/* $$, $1, $name, $[name], $<tag>1, and the same with @. */
static struct token *read_action_token(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    if (*lexer->at != '$' && *lexer->at != '@')
        return embedded_read_token(directives);
    embedded_add_token(directives, TOKEN_VALUE);
    lexer->line_ends = 0;
    const char *at = ++lexer->at;
    const char *tag_end = *at == '<' ? embedded_name_end(lexer, at + 1, "") : at;
    if (tag_end > at + 1 && *tag_end == '>') {
        lexer->at++;
        embedded_read_name(lexer, tag_end, ROLE_REF, KIND_MEMBER);
        at = ++lexer->at;
    }
    embedded_pass(lexer, *at == '$'   ? at + 1
                         : *at == '[' ? skip_alias(lexer, at)
                                      : skip_word(at + (*at == '-'), lexer->end));
    return NULL;
}

static void read_parameter(struct yacc *yacc)
{
    struct scan *scan = yacc->directives->scan;
    size_t first = scan->code.count;
    size_t arms = scan->arms.count;
    uint32_t open_arm = yacc->directives->open_arm;
    embedded_read_declarations(yacc->directives);
    /* An #if holds the places of its tokens. */
    if (scan->arms.count != arms || yacc->directives->open_arm != open_arm || yacc->parser != NONE)
        return;
    vector_append(&yacc->parameters, &scan->code.items[first], scan->code.count - first);
    scan->code.count = first;
}

/* The name in "quotes" or {braces}. */
static void note_prefix(struct yacc *yacc)
{
    const char *start = yacc->lexer->at + 1;
    const char *end = embedded_name_end(yacc->lexer, start, "");
    if (end > start)
        yacc->prefix = slice_between(start, end);
}

static void read_braces(struct yacc *yacc)
{
    struct directives *directives = yacc->directives;
    switch (yacc->operands) {
    case OPERANDS_CODE:
        embedded_read_declarations(directives);
        break;
    case OPERANDS_PARAMETERS:
        read_parameter(yacc);
        break;
    case OPERANDS_PREFIX:
        note_prefix(yacc);
        embedded_pass(yacc->lexer, embedded_name_end(yacc->lexer, yacc->lexer->at + 1, ""));
        break;
    default:
        embedded_read_braces(directives, read_action_token);
        embedded_add_token(directives, TOKEN_SEMICOLON);
        break;
    }
}

/* <member>, or a type such as <std::vector<int>>. */
static void read_tag(struct yacc *yacc)
{
    struct lexer *lexer = yacc->lexer;
    size_t first = yacc->analysis->occurrences.count;
    for (size_t depth = 0; lexer->at < lexer->end && !is_line_end(*lexer->at);) {
        const char *end = embedded_name_end(lexer, lexer->at, "");
        const struct word *word =
            end > lexer->at ? word_table_find(&yacc->analysis->words, slice_between(lexer->at, end))
                            : NULL;
        /* A member may be called `class` in C, but a keyword that is not alone is one. */
        bool is_alone = depth == 1 && lexer->at[-1] == '<' && *end == '>';
        if (end == lexer->at) {
            char byte = *lexer->at++;
            depth += (size_t)(byte == '<') - (byte == '>');
            if (depth == 0)
                return;
        } else if (word && word->keyword && !(is_alone && yacc->has_union)) {
            embedded_pass(lexer, end);
        } else {
            if (is_alone)
                *vector_push(&yacc->tags) = (uint32_t)first;
            embedded_read_name(lexer, end, ROLE_REF, KIND_UNKNOWN);
        }
    }
}

static void read_directive(struct yacc *yacc)
{
    struct lexer *lexer = yacc->lexer;
    const char *end = embedded_name_end(lexer, ++lexer->at, "-");
    struct slice name = slice_between(lexer->at, end);
    /* `%?{` starts a predicate. */
    yacc->operands = name.length ? OPERANDS_OPTIONS : OPERANDS_SYMBOLS;
    for (size_t i = 0; i < G_N_ELEMENTS(directives_known); i++)
        if (is_listed_word(name, directives_known[i].names))
            yacc->operands = directives_known[i].operands;
    if (yacc->rule != NONE && yacc->operands == OPERANDS_OPTIONS) /* %expect 1 */
        yacc->operands = OPERANDS_SYMBOLS;
    if (yacc->operands == OPERANDS_UNION) {
        yacc->has_union = true;
        embedded_read_token(yacc->directives);
    } else {
        embedded_pass(lexer, end);
    }
}

static void read_name(struct yacc *yacc, const char *end)
{
    struct lexer *lexer = yacc->lexer;
    struct slice text = slice_between(lexer->at, end);
    if (yacc->operands == OPERANDS_UNION && *text.data != '.') {
        embedded_read_token(yacc->directives);
        return;
    }
    /* The `_` of an alias that is to be translated: _("text"). */
    if (yacc->operands > OPERANDS_PRECEDENCE || slice_equal(text, slice_of("error")) ||
        *end == '(') {
        if (slice_equal(text, slice_of("api.prefix")))
            yacc->operands = OPERANDS_PREFIX;
        embedded_pass(lexer, end);
        return;
    }
    struct occurrence *name = embedded_read_name(lexer, end, ROLE_REF, KIND_ENUMERATOR);
    uint32_t index = (uint32_t)yacc->analysis->occurrences.count - 1;
    uint8_t *kind = kind_of(yacc, name->word);
    if (yacc->operands == OPERANDS_TOKENS || (yacc->operands == OPERANDS_PRECEDENCE && !*kind)) {
        name->role = ROLE_DEF;
        *kind = KIND_ENUMERATOR;
    } else {
        *vector_push(&yacc->uses) = index;
    }
    yacc->pending = yacc->parser != NONE ? index : NONE;
}

static void read_literal(struct yacc *yacc)
{
    struct lexer *lexer = yacc->lexer;
    if (yacc->operands == OPERANDS_PREFIX)
        note_prefix(yacc);
    const char *end = skip_literal(yacc->analysis, lexer->at, lexer->at);
    lexer->at = end ? end : lexer->at + 1;
}

/* Anything but a name, or what may stand between a rule's name and its colon. */
static void read_other(struct yacc *yacc)
{
    struct lexer *lexer = yacc->lexer;
    char first = *lexer->at;
    if (embedded_is_at(lexer, "%{")) {
        embedded_read_verbatim(yacc->directives);
    } else if (first == '%') {
        read_directive(yacc);
    } else if (first == '{') {
        read_braces(yacc);
    } else if (first == '<') {
        read_tag(yacc);
    } else if (first == '"' || first == '\'') {
        read_literal(yacc);
    } else if (first == '#' && embedded_is_at_margin(lexer)) {
        embedded_read_token(yacc->directives); /* the grammar goes through cpp first */
    } else {
        embedded_pass(lexer, MAX(skip_ascii_word(lexer->at, lexer->end), lexer->at + 1));
        yacc->operands = first == ';' ? OPERANDS_SYMBOLS : yacc->operands;
    }
}

static void read_section(struct yacc *yacc)
{
    struct lexer *lexer = yacc->lexer;
    while (embedded_skip_space(lexer) && !embedded_is_at(lexer, "%%")) {
        const char *alias_end = skip_alias(lexer, lexer->at);
        if (alias_end > lexer->at) {
            embedded_pass(lexer, alias_end);
            continue;
        }
        if (*lexer->at == ':' && yacc->pending != NONE)
            start_rule(yacc);
        settle_pending(yacc);
        const char *name_end = embedded_name_end(lexer, lexer->at, ".-");
        if (name_end > lexer->at)
            read_name(yacc, name_end);
        else
            read_other(yacc);
        if (yacc->pending == NONE)
            region_extend(yacc->analysis, yacc->rule, lexer->at);
    }
    settle_pending(yacc);
}

/* A symbol that no rule defines is a token, wherever it is declared. */
static void classify_uses(struct yacc *yacc)
{
    struct occurrence *names = yacc->analysis->occurrences.items;
    VECTOR_FOREACH (const uint32_t, use, &yacc->uses)
        if (*kind_of(yacc, names[*use].word) == KIND_RULE)
            names[*use].kind = KIND_RULE;
    VECTOR_FOREACH (const uint32_t, tag, &yacc->tags)
        names[*tag].kind = yacc->has_union ? KIND_MEMBER : KIND_UNKNOWN;
}

void yacc_scan(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct yacc yacc = {.directives = directives,
                        .lexer = lexer,
                        .analysis = lexer->analysis,
                        .operands = OPERANDS_OPTIONS,
                        .prefix = slice_of("yy"),
                        .parser = NONE,
                        .rule = NONE,
                        .pending = NONE};
    read_section(&yacc);
    if (lexer->at < lexer->end) {
        yacc.parser = embedded_open_rules(directives, yacc.prefix, "parse");
        VECTOR_FOREACH (const struct token, token, &yacc.parameters)
            *vector_push(&directives->scan->code) = *token;
        yacc.operands = OPERANDS_SYMBOLS;
        read_section(&yacc);
        embedded_close_rules(directives, yacc.parser);
        directives_read_code(directives);
    }
    classify_uses(&yacc);
    vector_release(&yacc.parameters);
    vector_release(&yacc.kinds);
    vector_release(&yacc.uses);
    vector_release(&yacc.tags);
}
