/* Lex and Flex. How a line starts tells what it is, and a pattern is a string but for the names in
 * it. Each function that reads a line stops at its end. */
#include "extract/generators/embedded.h"
#include "extract/generators/generators.h"
#include "extract/scan/dialect.h"

struct flex {
    struct directives *directives;
    struct lexer *lexer;
    struct slice prefix; /* of the scanner's name */
};

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_in_line(const struct lexer *lexer, const char *at)
{
    return at < lexer->end && !is_line_end(*at);
}

/* `BEGIN STRING;` would read as a declaration, so it is read as `return STRING;` is. */
static struct token *read_token(struct directives *directives)
{
    struct analysis *analysis = directives->lexer->analysis;
    struct token *token = embedded_read_token(directives);
    if (token && token_is_name(analysis, token, "BEGIN"))
        token_make_keyword(analysis, token, TOKEN_RETURN);
    return token;
}

/* To the end of the line, or of a later one if braces are open. */
static void read_action(struct flex *flex)
{
    struct lexer *lexer = flex->lexer;
    lexer->line_ends = 0;
    embedded_add_token(flex->directives, TOKEN_OPEN_BRACE);
    for (lex_skip_blanks(lexer); is_in_line(lexer, lexer->at) && !embedded_is_at_section(lexer);
         lex_skip_blanks(lexer)) {
        if (embedded_is_at(lexer, "%{"))
            embedded_read_verbatim(flex->directives);
        else if (*lexer->at == '{')
            embedded_read_braces(flex->directives, read_token);
        else if (*lexer->at == '}' || *lexer->at == '|') /* of a scope; "as the next rule" */
            lexer->at++;
        else
            read_token(flex->directives);
    }
    embedded_add_token(flex->directives, TOKEN_CLOSE_BRACE);
}

static void read_code_line(struct flex *flex)
{
    struct lexer *lexer = flex->lexer;
    for (lex_skip_blanks(lexer); is_in_line(lexer, lexer->at); lex_skip_blanks(lexer))
        read_token(flex->directives);
}

/* Past the escape, quoted text or class of characters at `at`, or else one byte. */
static const char *skip_atom(const struct lexer *lexer, const char *at)
{
    char first = *at++;
    if (first == '\\')
        return at + is_in_line(lexer, at);
    if (first != '"' && first != '[')
        return at;
    if (first == '[') { /* []a] and [^]a] */
        at += *at == '^';
        at += *at == ']';
    }
    for (char closer = first == '"' ? '"' : ']'; is_in_line(lexer, at); at++) {
        if (*at == closer)
            return at + 1;
        if (*at == '\\' && is_in_line(lexer, at + 1)) {
            at++;
        } else if (first == '[' && at[0] == '[' && at[1] == ':') { /* [:alpha:] */
            const char *end = skip_ascii_word(at + 2 + (at[2] == '^'), lexer->end);
            at = end[0] == ':' && end[1] == ']' ? end + 1 : at;
        }
    }
    return at;
}

/* Whether blanks and line ends mean nothing in the group at `at`: (?x:...) and (?#...). */
static bool opens_free_group(const char *at)
{
    if (at[0] != '(' || at[1] != '?')
        return false;
    return at[2] == '#' || at[2 + strspn(at + 2, "is")] == 'x';
}

static void pass_as_string(struct lexer *lexer, const char *end)
{
    if (end > lexer->at)
        lexer->at = record_span(lexer->analysis, lexer->at, end, SPAN_STRING);
}

/* A rule's pattern ends at a blank, and a definition's with its line. */
static void read_pattern(struct lexer *lexer, bool ends_at_blank)
{
    const char *at = lexer->at;
    for (size_t free_groups = 0; at < lexer->end;) {
        if (free_groups ? is_line_end(at[-1]) && at[0] == '%' && at[1] == '%'
                        : is_line_end(*at) || (ends_at_blank && is_blank(*at)))
            break;
        if (free_groups ? *at == '(' : opens_free_group(at))
            free_groups++;
        else if (free_groups && *at == ')')
            free_groups--;
        const char *name_end = *at == '{' ? embedded_name_end(lexer, at + 1, "-") : at;
        if (name_end > at + 1 && *name_end == '}') {
            pass_as_string(lexer, at + 1);
            embedded_read_name(lexer, name_end, ROLE_REF, KIND_RULE);
            at = name_end;
        }
        at = skip_atom(lexer, at);
    }
    pass_as_string(lexer, at);
}

/* Start conditions are constants in the C. Stops at a `>`, a comment or the line's end. */
static void read_conditions(struct lexer *lexer, enum role role)
{
    for (lex_skip_blanks(lexer); is_in_line(lexer, lexer->at) && *lexer->at != '>';
         lex_skip_blanks(lexer)) {
        const char *end = embedded_name_end(lexer, lexer->at, "-");
        if (end > lexer->at)
            embedded_read_name(lexer, end, role, KIND_ENUMERATOR);
        else if (*lexer->at++ == ',' && role == ROLE_REF) /* a list may go on in the next line */
            embedded_skip_space(lexer);
    }
}

static void read_options(struct flex *flex)
{
    struct lexer *lexer = flex->lexer;
    bool is_prefix = false;
    for (lex_skip_blanks(lexer); is_in_line(lexer, lexer->at); lex_skip_blanks(lexer)) {
        const char *start = lexer->at;
        if (*start == '"') {
            const char *end = embedded_name_end(lexer, start + 1, "");
            if (is_prefix && end > start + 1)
                flex->prefix = (struct slice){start + 1, (size_t)(end - start - 1)};
            pass_as_string(lexer, skip_atom(lexer, start));
            continue;
        }
        embedded_pass(lexer, MAX(skip_word(start, lexer->end), start + 1));
        if (*start != '=')
            is_prefix = slice_equal(slice_between(start, lexer->at), slice_of("prefix"));
    }
}

static void read_directive(struct flex *flex)
{
    struct lexer *lexer = flex->lexer;
    const char *name = ++lexer->at;
    embedded_pass(lexer, skip_ascii_word(name, lexer->end));
    if (*name && strchr("sSxX", *name)) { /* %s, %Start, %x */
        read_conditions(lexer, ROLE_DEF);
    } else if (*skip_blanks(lexer->at) == '{') { /* %top */
        lexer->at = skip_blanks(lexer->at);
        embedded_read_declarations(flex->directives);
    } else {
        read_options(flex);
    }
}

static void read_definition(struct flex *flex)
{
    struct lexer *lexer = flex->lexer;
    const char *end = embedded_name_end(lexer, lexer->at, "-");
    if (embedded_is_at(lexer, "%{")) {
        embedded_read_verbatim(flex->directives);
    } else if (*lexer->at == '%') {
        read_directive(flex);
    } else if (end > lexer->at) {
        const char *start = lexer->at;
        uint32_t region = region_begin(lexer->analysis, start,
                                       embedded_read_name(lexer, end, ROLE_DEF, KIND_RULE));
        lexer->at = skip_blanks(end);
        read_pattern(lexer, false);
        region_extend(lexer->analysis, region, lexer->at);
    } else {
        read_code_line(flex);
    }
}

/* Whether nothing but a comment is left of the line. */
static bool ends_line(const struct lexer *lexer, const char *at)
{
    at = skip_blanks(at);
    return !is_in_line(lexer, at) || (at[0] == '/' && (at[1] == '*' || at[1] == '/'));
}

static void read_rule(struct flex *flex)
{
    struct lexer *lexer = flex->lexer;
    if (*lexer->at == '<' && !embedded_is_at(lexer, "<<EOF>>")) {
        read_conditions(lexer, ROLE_REF);
        lexer->at = skip_blanks(lexer->at + (*lexer->at == '>'));
    }
    /* The braces of a scope, <STRING>{ ... }, against the pattern {name}. */
    bool opens_scope =
        *lexer->at == '{' && (is_blank(lexer->at[1]) || ends_line(lexer, lexer->at + 1));
    if (opens_scope || *lexer->at == '}') {
        lexer->at++;
        return;
    }
    read_pattern(lexer, true);
    read_action(flex);
}

/* Passes line ends; returns whether the section goes on. */
static bool next_line(struct lexer *lexer)
{
    for (; is_line_end(*lexer->at); lexer->line_ends++)
        lexer->at = skip_line_end(lexer->at);
    return lexer->at < lexer->end && !embedded_is_at(lexer, "%%");
}

/* An indented line is code before the first rule, and a rule after it. */
static void read_rules(struct flex *flex)
{
    struct lexer *lexer = flex->lexer;
    for (bool has_rule = false; next_line(lexer);) {
        bool is_indented = is_blank(*lexer->at);
        lexer->at = skip_blanks(lexer->at);
        if (ends_line(lexer, lexer->at)) {
            lex_skip_blanks(lexer);
        } else if (embedded_is_at(lexer, "%{")) {
            embedded_read_verbatim(flex->directives);
        } else if (is_indented && !has_rule && *lexer->at != '<') {
            read_code_line(flex);
        } else {
            read_rule(flex);
            has_rule = true;
        }
    }
}

void flex_scan(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct flex flex = {directives, lexer, slice_of("yy")};
    while (next_line(lexer))
        read_definition(&flex);
    if (lexer->at >= lexer->end)
        return;
    uint32_t region = embedded_open_rules(directives, flex.prefix, "lex");
    read_rules(&flex);
    embedded_close_rules(directives, region);
    directives_read_code(directives);
}
