#include "extract/asm/assembly.h"
#include "extract/scan/record.h"

struct assembly_lexer {
    struct lexer *lexer;
    struct assembly_dialect dialect;
    token_vector *tokens;
    size_t statement; /* where the one in hand starts among the tokens, past its labels */
    bool is_in_directive;
};

static size_t tokens_in_statement(const struct assembly_lexer *self)
{
    return self->tokens->count - self->statement;
}

static enum operation last_operation(const struct assembly_lexer *self)
{
    const struct token *last = vector_last(self->tokens);
    return last->kind == TOKEN_NAME
               ? assembly_word_operation(token_text(self->lexer->analysis, last),
                                         self->dialect.is_intel)
               : OP_UNKNOWN;
}

/* Whether the statement could end here, so that what follows need not be an operand. */
static bool may_end(const struct assembly_lexer *self)
{
    enum token_kind last = vector_last(self->tokens)->kind;
    if (tokens_in_statement(self) == 0 || last != TOKEN_NAME)
        return tokens_in_statement(self) == 0 || last == TOKEN_NUMBER || last == TOKEN_STRING ||
               token_closes(last) ||
               (last == TOKEN_SIGN &&
                vector_last(self->tokens)[-1].kind == TOKEN_CLOSE_PAREN); /* (a0)+ */
    enum operation operation = last_operation(self);
    return tokens_in_statement(self) == 1 ? operation < OP_DIRECTIVE : operation != OP_MODIFIER;
}

/* Each of these characters starts a comment on some target, and is an operator on others. */
static bool starts_comment(const struct assembly_lexer *self, const char *at)
{
    bool is_first = at == self->lexer->analysis->text.data || tokens_in_statement(self) == 0;
    bool follows_blank = is_first || g_ascii_isspace(at[-1]);
    bool precedes_blank = !at[1] || g_ascii_isspace(at[1]);
    if (*at == ';')
        return self->dialect.semicolon_comments;
    if (self->dialect.is_intel)
        return false;
    if (*at == '@')
        return self->dialect.at_comments && (is_first || at[-1] != '\\');
    if (self->is_in_directive)
        return false;
    if (*at == '|')
        return self->dialect.bar_comments && (follows_blank || precedes_blank) && may_end(self);
    if (*at == '!')
        return (follows_blank || at[-1] == ')') && at[1] != '=' && at[1] != ',' && may_end(self);
    if (is_first)
        return true;
    /* Else # starts an immediate operand: mov r0, #LIMIT */
    enum token_kind last = vector_last(self->tokens)->kind;
    if (precedes_blank || (at[1] == '#' && at[2] == ' '))
        return last != TOKEN_COMMA && !token_opens(last) && last_operation(self) != OP_MODIFIER;
    return may_end(self) && (last != TOKEN_NAME || last_operation(self) == OP_REGISTER);
}

/* The C preprocessor reads first, so a block comment may start in the assembler's own. */
static const char *skip_line_comment(const struct assembly_lexer *self, const char *start)
{
    const char *end = find_line_end(self->lexer->analysis, start);
    const char *block =
        self->dialect.is_intel ? NULL : memmem(start, (size_t)(end - start), "/*", 2);
    if (block && g_ascii_isspace(block[-1]) && !memmem(block, (size_t)(end - block), "*/", 2))
        end = block;
    return record_span(self->lexer->analysis, start, end, SPAN_COMMENT);
}

/* NULL for a quote that opens nothing, as in GNU's 'c. */
static const char *skip_string(const struct assembly_lexer *self, const char *quote)
{
    bool has_escapes = !self->dialect.is_intel || *quote == '`';
    const char *at = quote + 1;
    if (*quote == '\'' && has_escapes) {
        at += *at == '\\';
        if (at >= self->lexer->end || is_line_end(*at))
            return NULL;
        return record_span(self->lexer->analysis, quote, at + 1 + (at[1] == '\''), SPAN_STRING);
    }
    if (*quote == '"' && has_escapes)
        return skip_literal(self->lexer->analysis, quote, quote);
    while (at < self->lexer->end && !is_line_end(*at) && *at != *quote)
        at += has_escapes && *at == '\\' && at[1] && !is_line_end(at[1]) ? 2 : 1;
    return record_span(self->lexer->analysis, quote, at + (*at == *quote), SPAN_STRING);
}

/* The size of an operand, as in v0.16b and table.w; 0 if `dot` starts none. */
static size_t size_suffix_length(const char *dot)
{
    const char *letter = dot + 1 + strspn(dot + 1, "0123456789");
    bool is_size = g_ascii_isalpha(*letter) && !is_ascii_letter(letter[1]) && !is_digit(letter[1]);
    return is_size ? (size_t)(letter + 1 - dot) : 0;
}

static const char *skip_symbol(const struct assembly_lexer *self, const char *start)
{
    bool is_argument = start > self->lexer->analysis->text.data && start[-1] == '\\';
    bool takes_any_dot = *start == '.' || tokens_in_statement(self) == 0;
    const char *at = skip_word(start + (*start == '.' || *start == '%'), self->lexer->end);
    while (!is_argument && (*at == '$' || (*at == '.' && !self->dialect.is_intel &&
                                           (is_ascii_letter(at[1]) || is_digit(at[1])) &&
                                           (takes_any_dot || !size_suffix_length(at)))))
        at = skip_word(at + 1, self->lexer->end);
    return at;
}

static bool starts_symbol(const struct assembly_lexer *self, const char *at)
{
    if (*at == '%')
        return self->dialect.is_intel && tokens_in_statement(self) == 0 && is_ascii_letter(at[1]) &&
               (at == self->lexer->analysis->text.data || at[-1] != '%');
    if (*at != '.')
        return is_ascii_letter(*at) || ((*at & 0x80) && wide_letter_length(at, self->lexer->end));
    bool is_suffix =
        at > self->lexer->analysis->text.data &&
        (is_ascii_letter(at[-1]) || is_digit(at[-1]) || at[-1] == ')' || at[-1] == ']');
    return !is_suffix && (is_ascii_letter(at[1]) || is_digit(at[1]));
}

static const char *lex_symbol(struct assembly_lexer *self, const char *start, struct token *token)
{
    struct lexer *lexer = self->lexer;
    struct word_table *words = &lexer->analysis->words;
    lexer->at = skip_symbol(self, start);
    uint32_t word = word_table_intern(words, slice_between(start, lexer->at));
    token->kind = TOKEN_NAME;
    token->link = lex_add_occurrence(lexer, start, word);
    /* A search for words finds .Lretry by Lretry. */
    if (skip_word(start, lexer->end) != lexer->at)
        record_keyword(lexer->analysis, slice_between(start, lexer->at));
    return lexer->at;
}

/* Reads what starts at `at` and returns its end. If it is no token, the kind stays TOKEN_END. */
static const char *lex_token(struct assembly_lexer *self, const char *at, struct token *token)
{
    struct analysis *analysis = self->lexer->analysis;
    const char *end = at;
    if (starts_symbol(self, at))
        return lex_symbol(self, at, token);
    if (is_digit(*at)) {
        token->kind = TOKEN_NUMBER;
        return skip_ascii_word(at, self->lexer->end);
    }
    if (*at && strchr(";@|!#", *at) && starts_comment(self, at))
        return skip_line_comment(self, at);
    switch (*at) {
    case '/':
        if (!self->dialect.is_intel || at[1] == '*' || tokens_in_statement(self) == 0)
            end = skip_comment(analysis, at);
        break;
    case '"':
    case '\'':
    case '`':
        end = skip_string(self, at);
        token->kind = end ? TOKEN_STRING : TOKEN_END;
        return end ? end : at + 1;
    case '\\':
        end = skip_splices(at);
        if (end != at)
            return end;
        return at + (at[1] == '(' && at[2] == ')' ? 3 : at[1] == '@' ? 2 : 1);
    case '%':
    case '$':
    case '@':
        if (at[1] == *at || is_ascii_letter(at[1]))
            end = at + 1;
        break;
    case '.':
        end = at + (self->dialect.is_intel ? 0 : size_suffix_length(at));
        break;
    default:
        break;
    }
    if (end != at)
        return end;
    token->kind = plain_punctuator_kind(*at);
    return at + 1;
}

/* MASM's COMMENT ! ... ! and INCLUDE file, whose operands are no tokens. */
static const char *skip_text_operand(struct assembly_lexer *self, const char *at)
{
    enum operation operation = last_operation(self);
    if (operation != OP_COMMENT && operation != OP_INCLUDE)
        return at;
    const char *start = skip_blanks(at);
    if (start == at || start >= self->lexer->end || is_line_end(*start) || *start == ':')
        return at;
    const char *end = start + 1 + strcspn(start + 1, *start == '"' ? "\"\r\n" : " \t;\r\n");
    if (operation == OP_INCLUDE)
        return record_span(self->lexer->analysis, start, end + (*end == '"'), SPAN_INCLUDE);
    end = memchr(start + 1, *start, (size_t)(self->lexer->end - start - 1));
    return record_span(self->lexer->analysis, start,
                       end ? find_line_end(self->lexer->analysis, end) : self->lexer->end,
                       SPAN_COMMENT);
}

/* Appends the tokens up to the end of the logical line. */
static void lex_line(struct assembly_lexer *self, token_vector *tokens)
{
    struct lexer *lexer = self->lexer;
    self->tokens = tokens;
    self->statement = tokens->count;
    const char *at = lexer->at;
    while (at = skip_blanks(at), at < lexer->end && !is_line_end(*at)) {
        struct token token = {.offset = offset_in(lexer->analysis, at)};
        const char *start = at;
        at = lex_token(self, at, &token);
        /* A table of numbers says nothing, and is most of some files. */
        if (token.kind == TOKEN_NUMBER && !self->is_in_directive && tokens_in_statement(self) > 2 &&
            vector_last(tokens)->kind == TOKEN_COMMA &&
            vector_last(tokens)[-1].kind == TOKEN_NUMBER)
            tokens->count -= 2;
        if (token.kind == TOKEN_END)
            continue;
        token.length = (uint16_t)MIN(at - start, UINT16_MAX);
        *vector_push(tokens) = token;
        if (token.kind == TOKEN_SEMICOLON ||
            (token.kind == TOKEN_COLON && tokens_in_statement(self) == 2))
            self->statement = tokens->count;
        else if (tokens_in_statement(self) == 1 && !self->is_in_directive &&
                 (self->dialect.is_intel || *start == '.'))
            at = skip_text_operand(self, at);
    }
    lexer->at = at;
}

static void lex_directive_line(void *lexer, token_vector *tokens)
{
    struct assembly_lexer *self = lexer;
    self->is_in_directive = true;
    lex_line(self, tokens);
    self->is_in_directive = false;
}

/* NASM's directives, by their start, as C would spell them. The rest of a test's name, as in
 * %ifidn, is left to start its expression. */
static const char *const nasm_directives[][2] = {
    {"define", "define"},   {"xdefine", "define"},    {"idefine", "define"}, {"assign", "define"},
    {"iassign", "define"},  {"defstr", "define"},     {"undef", "undef"},    {"include", "include"},
    {"ifdef", "ifdef"},     {"ifndef", "ifndef"},     {"if", "if"},          {"else", "else"},
    {"elifdef", "elifdef"}, {"elifndef", "elifndef"}, {"elif", "elif"},      {"endif", "endif"},
    {"error", "error"},     {"warning", "warning"},   {"fatal", "error"},
};

static bool read_nasm_directive(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct analysis *analysis = lexer->analysis;
    const char *name = lexer->at + 1;
    const char *end = skip_ascii_word(name, lexer->end);
    for (size_t i = 0; i < G_N_ELEMENTS(nasm_directives); i++) {
        size_t length = strlen(nasm_directives[i][0]);
        if (g_ascii_strncasecmp(name, nasm_directives[i][0], length) != 0 ||
            (name + length != end && !g_str_has_suffix(nasm_directives[i][1], "if")))
            continue;
        uint32_t start = lex_offset(lexer);
        size_t known = analysis->occurrences.count;
        record_keyword(analysis, slice_between(name, end));
        lexer->at = name + length;
        directives_read_rest(directives, start, slice_of(nasm_directives[i][1]));
        if (name + length != end && analysis->occurrences.count > known)
            analysis->occurrences.items[known].word = NONE;
        return true;
    }
    return false;
}

/* Any other line that starts with # is a comment. So is `# if it is zero`, with its three words. */
static bool is_c_directive(const struct assembly_lexer *self, const char *hash)
{
    const char *name = skip_blanks(hash + 1);
    const char *end = skip_ascii_word(name, self->lexer->end);
    struct slice word = slice_between(name, end);
    if (!directives_know(word))
        return false;
    if (name == hash + 1 || slice_equal(word, slice_of("define")) ||
        slice_equal(word, slice_of("error")))
        return true;
    const char *second = skip_blanks(end);
    end = skip_ascii_word(second, self->lexer->end);
    if (slice_equal(word, slice_of("else")) || slice_equal(word, slice_of("endif")))
        return end == second;
    return slice_equal(slice_between(second, end), slice_of("defined")) ||
           !is_ascii_letter(end[strspn(end, " \t")]);
}

void assembly_lex(struct directives *directives, struct assembly_dialect dialect)
{
    struct lexer *lexer = directives->lexer;
    struct assembly_lexer self = {.lexer = lexer, .dialect = dialect};
    token_vector *code = &directives->scan->code;
    directives->lex_line = lex_directive_line;
    directives->line_lexer = &self;
    while (lexer->at < lexer->end) {
        lexer->at = skip_blanks(lexer->at);
        if (*lexer->at == '#' && is_c_directive(&self, lexer->at)) {
            lexer->at++;
            directives_read_line(directives);
        } else if (*lexer->at != '%' || !dialect.is_intel || !read_nasm_directive(directives)) {
            lex_line(&self, code);
        }
        if (!assembly_ends_statement(vector_last(code)))
            *vector_push(code) =
                (struct token){.offset = lex_offset(lexer), .kind = TOKEN_SEMICOLON};
        if (is_line_end(*lexer->at))
            lexer->at = skip_line_end(lexer->at);
    }
    directives->lex_line = NULL;
    directives->line_lexer = NULL;
}
