/* The syntax of a query, loosest first:
 *
 *     list  = any+
 *     any   = all (OR all)*
 *     all   = unary (AND unary)*
 *     unary = (NOT | - | +) unary | [field:] ( "(" list ")" | term ) [suffix]
 *
 * Code is full of punctuation, so a sign is syntax only where it could hardly be code. */
#include "facts/name.h"
#include "query/search/clause.h"
#include "query/text/regex.h"

struct clause_parser {
    enum search_field input; /* whose value is being read */
    const char *value, *at;
    unsigned depth, terms;
    struct search_place *fault;
    GError **error;
};

static void free_part(void *clause)
{
    clause_free(clause);
}

static struct clause *clause_new(enum clause_type type)
{
    struct clause *clause = g_new(struct clause, 1);
    *clause = (struct clause){.type = type,
                              .parts = g_ptr_array_new_with_free_func(free_part),
                              .narrowers = g_ptr_array_new_with_free_func(free_part)};
    return clause;
}

void clause_free(struct clause *clause)
{
    if (!clause)
        return;
    g_ptr_array_unref(clause->parts);
    g_ptr_array_unref(clause->narrowers);
    g_free(clause->text);
    g_free(clause->last);
    g_free(clause);
}

/* Takes over both. Without a part, which has failed, there is no whole either. */
static struct clause *add_part(struct clause *whole, struct clause *part)
{
    if (part)
        g_ptr_array_add(whole->parts, part);
    else
        g_clear_pointer(&whole, clause_free);
    return whole;
}

static struct search_place place_of(const struct clause_parser *parser, const char *start,
                                    const char *end)
{
    return (struct search_place){parser->input, (size_t)(start - parser->value),
                                 (size_t)(end - parser->value)};
}

static struct clause *refuse(struct clause_parser *parser, const char *at, const char *reason)
{
    *parser->fault = place_of(parser, at, at + (*at != 0));
    g_set_error_literal(parser->error, SEXTANT_ERROR, ERROR_INVALID, reason);
    return NULL;
}

static bool ends_term(char byte)
{
    return !byte || byte == ')' || g_ascii_isspace(byte);
}

/* Whether a clause may start here. */
static bool has_more(struct clause_parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at && *parser->at != ')';
}

static bool skip_operator(struct clause_parser *parser, const char *name)
{
    if (!has_more(parser) || !g_str_has_prefix(parser->at, name))
        return false;
    const char *end = parser->at + strlen(name);
    bool is_whole = ends_term(*end) || *end == '(' || *end == '"';
    parser->at = is_whole ? end : parser->at;
    return is_whole;
}

/* A sign counts just before an operand, and so not in `->next`, `+=` or `!=`. */
static bool skip_sign(struct clause_parser *parser, char sign)
{
    const char *at = parser->at;
    bool is_sign = at[0] == sign && at[1] && (is_name_byte(at[1]) || strchr("(\"/*?.~\\", at[1]));
    parser->at += is_sign;
    return is_sign;
}

static char *unescape(const char *start, const char *end, const char *escaped)
{
    GString *text = g_string_new(NULL);
    for (const char *at = start; at < end; at++) {
        at += *at == '\\' && at + 1 < end && strchr(escaped, at[1]);
        g_string_append_c(text, *at);
    }
    return g_string_free(text, FALSE);
}

static struct clause *term_new(struct clause_parser *parser, enum search_field field,
                               enum term_form form, struct slice text, const char *escaped)
{
    if (++parser->terms > SEARCH_TERMS_MAX)
        return refuse(parser, text.data, "the query has too many terms: the limit is 64");
    if (text.length == 0)
        return refuse(parser, text.data, "there is nothing to search for here");
    struct clause *term = clause_new(CLAUSE_TERM);
    term->field = field;
    term->form = form;
    term->text = unescape(text.data, text.data + text.length, escaped);
    term->place = place_of(parser, text.data, text.data + text.length);
    return term;
}

static struct slice between(const char *start, const char *end)
{
    return (struct slice){start, (size_t)(end - start)};
}

static const char *next_byte(const char *at)
{
    return at + (at[0] == '\\' && at[1] ? 2 : 1);
}

static struct clause *read_quoted(struct clause_parser *parser, enum search_field field)
{
    const char *quote = parser->at, *end = quote + 1;
    while (*end && *end != '"')
        end = next_byte(end);
    if (!*end)
        return refuse(parser, quote, "this quote is never closed");
    struct suffix suffix = suffix_read(end + 1);
    parser->at = suffix.end;
    if (suffix.distance >= 1 && field != SEARCH_FULL)
        return refuse(parser, end + 1, "only a phrase in full can have a distance");
    enum term_form form = field == SEARCH_REGEX  ? FORM_REGEX
                          : suffix.distance >= 1 ? FORM_NEAR
                                                 : FORM_QUOTED;
    struct clause *term =
        term_new(parser, field, form, between(quote + 1, end), field == SEARCH_REGEX ? "" : "\"\\");
    if (term && form == FORM_NEAR)
        term->distance = (unsigned)MIN(suffix.distance, G_MAXINT);
    return term;
}

/* Whether a path between two slashes is a folder or a glob, rather than an expression. */
static bool is_folder(const char *slash, const char *last)
{
    size_t length = (size_t)(last - slash);
    return strcspn(slash, "\\^$*+?([{|") >= length || memmem(slash, length, "/*", 2);
}

/* The slash that closes an expression, or NULL: `/dev/null` is a plain term. */
static const char *closing_slash(const char *slash, enum search_field field)
{
    for (const char *at = slash + 1; *at; at = next_byte(at)) {
        if (field != SEARCH_REGEX && g_ascii_isspace(*at))
            break;
        if (*at == '/' && at > slash + 1 && ends_term(at[1]))
            return field == SEARCH_PATH && is_folder(slash, at) ? NULL : at;
    }
    return NULL;
}

static bool is_name_field(enum search_field field)
{
    return field == SEARCH_DEFS || field == SEARCH_REFS;
}

/* Whether `text` starts with the name of an operator, whose signs are no syntax. */
static bool names_operator(const char *text)
{
    for (const char *at = text; is_name_byte(*at) || *at == ':'; at++)
        if ((at == text || at[-1] == ':') && g_str_has_prefix(at, "operator"))
            return !is_name_byte(at[8]) && at[8] && at[8] != ')';
    return false;
}

/* The end of a word, perhaps with wildcards, if a suffix takes up the rest; else `end`. */
static const char *before_suffix(const char *start, const char *end)
{
    const char *at = start;
    while (at < end && (is_name_byte(*at) || *at == '*' || *at == '?'))
        at++;
    return at > start && suffix_read(at).end == end ? at : end;
}

static struct clause *fuzzy_new(struct clause_parser *parser, enum search_field field,
                                struct slice word, bool has_wildcard)
{
    const char *tilde = word.data + word.length;
    if (has_wildcard || g_ascii_isdigit(*word.data))
        return refuse(parser, tilde, "only a plain word can be fuzzy");
    struct clause *term = term_new(parser, field, FORM_FUZZY, word, "");
    if (term)
        term->distance = suffix_edits(suffix_read(tilde), word.length);
    return term;
}

static struct slice read_bound(struct clause_parser *parser)
{
    has_more(parser);
    struct slice bound = {parser->at, *parser->at == '*'};
    while (*bound.data != '*' && is_name_byte(bound.data[bound.length]))
        bound.length++;
    parser->at += bound.length;
    return bound;
}

/* Whether "[a TO" or "{a TO" comes next. */
static bool starts_range(struct clause_parser parser)
{
    if (*parser.at != '[' && *parser.at != '{')
        return false;
    parser.at++;
    return read_bound(&parser).length && g_ascii_isspace(*parser.at) &&
           skip_operator(&parser, "TO");
}

static struct clause *read_range(struct clause_parser *parser, enum search_field field)
{
    const char *open = parser->at++;
    struct slice first = read_bound(parser);
    skip_operator(parser, "TO");
    struct slice last = read_bound(parser);
    has_more(parser);
    char close = *parser->at;
    if (!last.length || (close != ']' && close != '}'))
        return refuse(parser, parser->at, "a range has the form [word TO word]");
    if (g_ascii_isdigit(*first.data) || g_ascii_isdigit(*last.data))
        return refuse(parser, open, "a range cannot hold numbers; try regex:");
    parser->at = suffix_read(parser->at + 1).end;
    struct clause *term = term_new(parser, field, FORM_RANGE, first, "");
    if (term) {
        term->last = slice_dup(last);
        term->has_first = *open == '[';
        term->has_last = close == ']';
    }
    return term;
}

static struct clause *read_bare(struct clause_parser *parser, enum search_field field)
{
    const char *start = parser->at, *at = start;
    bool has_wildcard = false;
    for (int open = 0; !ends_term(*at) || (*at == ')' && open > 0); at = next_byte(at)) {
        open += (*at == '(') - (*at == ')');
        has_wildcard |= *at == '*' || *at == '?' || (*at == '[' && field == SEARCH_PATH);
    }
    parser->at = at;
    struct slice text = between(start, at);
    if (field == SEARCH_REGEX)
        return term_new(parser, field, FORM_REGEX, text, "");
    if (field == SEARCH_TEXT || (is_name_field(field) && names_operator(start)))
        return term_new(parser, field, FORM_PLAIN, text, "");
    if (field <= SEARCH_REFS)
        text = between(start, before_suffix(start, at));
    if (start[text.length] == '~')
        return fuzzy_new(parser, field, text, has_wildcard);
    return term_new(parser, field, has_wildcard ? FORM_WILDCARD : FORM_PLAIN, text,
                    has_wildcard ? "" : "+-&|!(){}[]^\"~*?:\\/ ");
}

static struct clause *read_term(struct clause_parser *parser, enum search_field field)
{
    if (is_name_field(field) && !names_operator(parser->at)) {
        struct pasted_name pasted = pasted_name_read(parser->at, field);
        parser->at = pasted.end;
        if (pasted.name.length) {
            struct clause *term = term_new(parser, field, FORM_PLAIN, pasted.name, "");
            if (term)
                term->is_tag = pasted.is_tag;
            return term;
        }
    }
    const char *start = parser->at;
    if (*start == '"')
        return read_quoted(parser, field);
    if (field <= SEARCH_REFS && starts_range(*parser))
        return read_range(parser, field);
    const char *slash = *start == '/' && field != SEARCH_TEXT ? closing_slash(start, field) : NULL;
    if (!slash && *start == '/' && is_name_field(field))
        return refuse(parser, start, "this regular expression is never closed");
    if (!slash)
        return read_bare(parser, field);
    parser->at = slash + 1;
    return term_new(parser, field, FORM_REGEX, between(start + 1, slash), "");
}

static struct clause *read_list(struct clause_parser *parser, enum search_field field,
                                struct clause *list);
static struct clause *read_unary(struct clause_parser *parser, enum search_field field);

static struct clause *read_operand(struct clause_parser *parser, enum search_field field)
{
    if (skip_operator(parser, "NOT") || skip_operator(parser, "!") || skip_sign(parser, '-') ||
        skip_sign(parser, '!'))
        return add_part(clause_new(CLAUSE_NOT), read_unary(parser, field));
    skip_sign(parser, '+');
    if (field_takes_prefixes(parser->input))
        field = field_read(&parser->at, field);
    const char *open = parser->at;
    if (*open != '(' || field == SEARCH_REGEX || field == SEARCH_TEXT)
        return read_term(parser, field);
    parser->at++;
    struct clause *group = read_list(parser, field, clause_new(CLAUSE_ALL));
    if (group && *parser->at != ')') {
        clause_free(group);
        return refuse(parser, open, "this parenthesis is never closed");
    }
    if (group)
        parser->at = parser->at[1] == '^' ? suffix_read(parser->at + 1).end : parser->at + 1;
    return group;
}

static struct clause *read_unary(struct clause_parser *parser, enum search_field field)
{
    if (!has_more(parser))
        return refuse(parser, parser->at, "a term is missing here");
    const char *start = parser->at;
    if (skip_operator(parser, "AND") || skip_operator(parser, "OR") ||
        skip_operator(parser, "&&") || skip_operator(parser, "||"))
        return refuse(parser, start, "a term is missing before this operator");
    if (parser->depth > SEARCH_DEPTH_MAX)
        return refuse(parser, start, "the query is nested too deeply: the limit is 16");
    parser->depth++;
    struct clause *clause = read_operand(parser, field);
    parser->depth--;
    return clause;
}

/* Operands with OR, or with AND, between them. */
static struct clause *read_chain(struct clause_parser *parser, enum search_field field,
                                 enum clause_type type)
{
    bool is_any = type == CLAUSE_ANY;
    struct clause *chain = clause_new(type);
    do {
        chain = add_part(chain, is_any ? read_chain(parser, field, CLAUSE_ALL)
                                       : read_unary(parser, field));
    } while (chain && (skip_operator(parser, is_any ? "OR" : "AND") ||
                       skip_operator(parser, is_any ? "||" : "&&")));
    if (!chain || chain->parts->len > 1)
        return chain;
    struct clause *only = g_ptr_array_steal_index(chain->parts, 0);
    clause_free(chain);
    return only;
}

/* Adds to `list`, which it takes over. */
static struct clause *read_list(struct clause_parser *parser, enum search_field field,
                                struct clause *list)
{
    do {
        has_more(parser);
        const char *start = parser->at;
        struct clause *part = read_chain(parser, field, CLAUSE_ANY);
        if (part)
            part->extent = place_of(parser, start, parser->at);
        list = add_part(list, part);
    } while (list && has_more(parser));
    return list;
}

/* A link to a name gives it as it is: `operator new[]`, or a macro called AND. */
static bool is_one_name(const char *value)
{
    return names_operator(value) ||
           g_strv_contains((const char *[]){"AND", "OR", "NOT", NULL}, value);
}

static struct clause *read_value(struct clause_parser *parser, struct clause *root)
{
    enum search_field field = parser->input;
    const char *value = parser->value;
    if (strlen(value) > SEARCH_LENGTH_MAX)
        return add_part(root, refuse(parser, value + SEARCH_LENGTH_MAX,
                                     "the query is too long: the limit is 2048 bytes"));
    if (field == SEARCH_TEXT || field == SEARCH_REGEX ||
        (is_name_field(field) && is_one_name(value))) {
        enum term_form form = field == SEARCH_REGEX ? FORM_REGEX : FORM_PLAIN;
        struct clause *term = term_new(parser, field, form, slice_of(value), "");
        if (term)
            term->extent = term->place;
        return add_part(root, term);
    }
    root = read_list(parser, field, root);
    if (root && *parser->at)
        return add_part(root, refuse(parser, parser->at, "this parenthesis closes nothing"));
    return root;
}

struct clause *clause_parse(const struct search_request *request, struct search_place *fault,
                            GError **error)
{
    struct clause_parser parser = {.fault = fault, .error = error};
    struct clause *root = clause_new(CLAUSE_ALL);
    for (; root && parser.input < SEARCH_FIELD_COUNT; parser.input++) {
        parser.value = parser.at = request->fields[parser.input];
        if (parser.value)
            root = read_value(&parser, root);
    }
    return root;
}

char *clause_expression(const struct clause *clause, const char *any)
{
    if (clause->form == FORM_REGEX)
        return g_strdup(clause->text);
    bool has_wildcards = clause->form == FORM_WILDCARD;
    GString *expression = g_string_new(NULL);
    for (const char *at = clause->text; *at; at++) {
        if (has_wildcards && (*at == '*' || *at == '?')) {
            g_string_append_printf(expression, "%s%s", any, *at == '*' ? "*" : "");
            continue;
        }
        at += has_wildcards && at[0] == '\\' && at[1];
        regex_append_literal(expression, (struct slice){at, 1});
    }
    return g_string_free(expression, FALSE);
}
