/* A recursive descent that gives up a statement at the next word which can only start one. */
#include "extract/tablegen/tablegen.h"

#include "extract/scan/locals.h"
#include "extract/scan/record.h"

#define NESTING_MAX 256

struct tablegen_reader {
    struct analysis *analysis;
    const struct token *at;
    struct locals locals;
    uint32_t region; /* the innermost, or NONE */
    unsigned depth;
};

static void read_statement(struct tablegen_reader *reader, bool is_in_record);

static struct occurrence *occurrence_of(const struct tablegen_reader *reader,
                                        const struct token *token)
{
    return token_occurrence(reader->analysis, token);
}

static bool is_identifier(const struct tablegen_reader *reader, const struct token *token)
{
    return token->kind == TOKEN_NAME && !occurrence_of(reader, token)->is_keyword;
}

/* Whether the token in hand is one of the keywords in `list`, and no !operator. */
static bool is_at(const struct tablegen_reader *reader, const char *list)
{
    const struct token *at = reader->at;
    return at->kind == TOKEN_NAME && occurrence_of(reader, at)->is_keyword &&
           at[-1].kind != TOKEN_NOT && is_listed_word(token_text(reader->analysis, at), list);
}

static bool take(struct tablegen_reader *reader, enum token_kind kind)
{
    bool is_there = reader->at->kind == kind;
    reader->at += is_there;
    return is_there;
}

static bool take_keyword(struct tablegen_reader *reader, const char *list)
{
    bool is_there = is_at(reader, list);
    reader->at += is_there;
    return is_there;
}

static bool is_past_value(const struct tablegen_reader *reader)
{
    return reader->at->kind == TOKEN_END || reader->at->kind == TOKEN_SEMICOLON ||
           is_at(reader, "class multiclass def defm defset deftype defvar foreach let if in then "
                         "else assert dump include");
}

/* Guards recursion. Past the limit, the rest of the file stays as plain names. */
static bool enter(struct tablegen_reader *reader)
{
    if (reader->depth < NESTING_MAX) {
        reader->depth++;
        return true;
    }
    reader->analysis->limit =
        "from code nested more than " G_STRINGIFY(NESTING_MAX) " deep on, it has only names";
    while (reader->at->kind != TOKEN_END)
        reader->at++;
    return false;
}

static void refer(struct tablegen_reader *reader, const struct token *name)
{
    struct occurrence *use = occurrence_of(reader, name);
    /* In Base<size = size>, the first is an argument of the other class. */
    bool names_argument = name[1].kind == TOKEN_ASSIGN && name[-1].kind != TOKEN_ASSIGN;
    if (name[-1].kind == TOKEN_DOT && name[-2].kind != TOKEN_DOT)
        use->kind = KIND_MEMBER;
    else if (names_argument || !locals_refer(&reader->locals, use))
        return;
    use->access = ACCESS_READ;
}

static void read_part(struct tablegen_reader *reader);

/* Up to a comma or a closing bracket. */
static void read_value(struct tablegen_reader *reader)
{
    while (!is_past_value(reader) && reader->at->kind != TOKEN_COMMA &&
           reader->at->kind != TOKEN_GREATER && !token_closes(reader->at->kind))
        read_part(reader);
}

/* Which operands of !foreach(x, list, value), !filter and !foldl(start, list, sum, x, value) are
 * its variables. */
static uint64_t variable_operands(const struct tablegen_reader *reader, const struct token *open)
{
    if (open->kind != TOKEN_OPEN_PAREN || open[-1].kind != TOKEN_NAME || open[-2].kind != TOKEN_NOT)
        return 0;
    struct slice name = token_text(reader->analysis, open - 1);
    return is_listed_word(name, "foreach filter") ? BIT(0)
           : is_listed_word(name, "foldl")        ? BIT(2) | BIT(3)
                                                  : 0;
}

static void read_group(struct tablegen_reader *reader)
{
    size_t outer = reader->locals.open.count;
    uint64_t variables = variable_operands(reader, reader->at++);
    const struct token *pending = NULL; /* its list is outside its scope */
    for (bool has_more = true; has_more; variables >>= 1) {
        const struct token *earlier = pending;
        pending = (variables & 1) && is_identifier(reader, reader->at) ? reader->at++ : NULL;
        read_value(reader);
        if (earlier)
            locals_define(&reader->locals, occurrence_of(reader, earlier), KIND_LOCAL);
        if (earlier && pending)
            locals_define(&reader->locals, occurrence_of(reader, g_steal_pointer(&pending)),
                          KIND_LOCAL);
        has_more = take(reader, TOKEN_COMMA);
    }
    reader->at += token_closes(reader->at->kind) || reader->at->kind == TOKEN_GREATER;
    locals_close(&reader->locals, outer);
}

/* A token, or a whole group. */
static void read_part(struct tablegen_reader *reader)
{
    if (!token_opens(reader->at->kind) && reader->at->kind != TOKEN_LESS) {
        if (is_identifier(reader, reader->at))
            refer(reader, reader->at);
        reader->at++;
    } else if (enter(reader)) {
        read_group(reader);
        reader->depth--;
    }
}

/* Passes `list<Register> name`, and returns the name, or NULL. */
static struct occurrence *read_typed_name(struct tablegen_reader *reader)
{
    if (reader->at->kind != TOKEN_NAME || is_past_value(reader))
        return NULL;
    reader->at++;
    if (reader->at->kind == TOKEN_LESS)
        read_part(reader);
    return is_identifier(reader, reader->at) ? occurrence_of(reader, reader->at++) : NULL;
}

static void define(struct occurrence *name, enum kind kind)
{
    if (name) {
        name->role = ROLE_DEF;
        name->kind = kind;
    }
}

static void read_template_arguments(struct tablegen_reader *reader)
{
    if (!take(reader, TOKEN_LESS))
        return;
    do {
        struct occurrence *name = read_typed_name(reader);
        read_value(reader);
        if (name)
            locals_define(&reader->locals, name, KIND_ARGUMENT);
    } while (take(reader, TOKEN_COMMA));
    take(reader, TOKEN_GREATER);
}

/* A block, or a single statement. */
static void read_body(struct tablegen_reader *reader, bool is_in_record)
{
    if (!enter(reader))
        return;
    size_t outer = reader->locals.open.count;
    if (take(reader, TOKEN_OPEN_BRACE)) {
        /* A record cannot hold another, so its brace is missing. */
        while (reader->at->kind != TOKEN_END && !take(reader, TOKEN_CLOSE_BRACE) &&
               !(is_in_record && is_at(reader, "class multiclass def defm")))
            read_statement(reader, is_in_record);
    } else if (reader->at->kind != TOKEN_END && reader->at->kind != TOKEN_CLOSE_BRACE) {
        read_statement(reader, is_in_record);
    }
    locals_close(&reader->locals, outer);
    reader->depth--;
}

static bool is_past_head(const struct tablegen_reader *reader)
{
    return is_past_value(reader) || reader->at->kind == TOKEN_OPEN_BRACE ||
           reader->at->kind == TOKEN_CLOSE_BRACE;
}

/* Of a name that is pasted together, as in NAME#_rr or R#i, the first piece that is written out. */
static struct occurrence *read_record_name(struct tablegen_reader *reader)
{
    struct occurrence *name = NULL;
    while (!is_past_head(reader) && reader->at->kind != TOKEN_COLON) {
        const struct token *piece = reader->at;
        read_part(reader);
        if (!name && is_identifier(reader, piece) && !occurrence_of(reader, piece)->kind &&
            piece[1].kind != TOKEN_DOT && piece[1].kind != TOKEN_LESS)
            name = occurrence_of(reader, piece);
    }
    return name;
}

/* A class, a multiclass, a def or a defm. */
static void read_record(struct tablegen_reader *reader)
{
    struct analysis *analysis = reader->analysis;
    bool is_class = is_at(reader, "class multiclass");
    bool holds_fields = !is_at(reader, "multiclass");
    const char *start = text_at(analysis, reader->at++->offset);
    struct occurrence *name = !is_class ? read_record_name(reader)
                              : is_identifier(reader, reader->at)
                                  ? occurrence_of(reader, reader->at++)
                                  : NULL;
    define(name, is_class ? KIND_CLASS : KIND_VARIABLE);
    uint32_t outer_region = reader->region;
    size_t outer_locals = reader->locals.open.count;
    if (name) {
        reader->region = region_begin(analysis, start, name);
        vector_last(&analysis->regions)->parent = outer_region;
    }
    read_template_arguments(reader);
    while (!is_past_head(reader))
        read_part(reader);
    if (reader->at->kind == TOKEN_OPEN_BRACE)
        read_body(reader, holds_fields);
    else
        take(reader, TOKEN_SEMICOLON);
    if (name)
        region_extend(analysis, reader->region,
                      text_at(analysis, reader->at[-1].offset + reader->at[-1].length));
    reader->region = outer_region;
    locals_close(&reader->locals, outer_locals);
}

/* let a = 1, b{3-0} = 2, with `in` and what it applies to unless it is in a record */
static void read_let(struct tablegen_reader *reader)
{
    do {
        if (is_identifier(reader, reader->at)) {
            occurrence_of(reader, reader->at)->kind = KIND_MEMBER;
            occurrence_of(reader, reader->at++)->access = ACCESS_WRITE;
        }
        read_value(reader);
    } while (take(reader, TOKEN_COMMA));
    if (take_keyword(reader, "in"))
        read_body(reader, false);
}

/* name = value. The name is not visible in the value. */
static struct occurrence *read_assignment(struct tablegen_reader *reader)
{
    struct occurrence *name =
        is_identifier(reader, reader->at) ? occurrence_of(reader, reader->at++) : NULL;
    read_value(reader);
    return name;
}

static void read_foreach(struct tablegen_reader *reader)
{
    size_t outer = reader->locals.open.count;
    struct occurrence *name = read_assignment(reader);
    if (name)
        locals_define(&reader->locals, name, KIND_LOCAL);
    if (take_keyword(reader, "in"))
        read_body(reader, false);
    locals_close(&reader->locals, outer);
}

static void read_if(struct tablegen_reader *reader)
{
    do {
        read_value(reader);
        if (take_keyword(reader, "then"))
            read_body(reader, false);
        if (!take_keyword(reader, "else"))
            return;
    } while (take_keyword(reader, "if"));
    read_body(reader, false);
}

static void read_defvar(struct tablegen_reader *reader)
{
    struct occurrence *name = read_assignment(reader);
    if (name && reader->depth)
        locals_define(&reader->locals, name, KIND_LOCAL);
    else
        define(name, KIND_VARIABLE);
}

/* Takes at least one token. */
static void read_statement(struct tablegen_reader *reader, bool is_in_record)
{
    const struct token *first = reader->at;
    if (is_at(reader, "class multiclass def defm")) {
        read_record(reader);
        return;
    }
    if (take_keyword(reader, "let")) {
        read_let(reader);
    } else if (take_keyword(reader, "foreach")) {
        read_foreach(reader);
    } else if (take_keyword(reader, "if")) {
        read_if(reader);
    } else if (take_keyword(reader, "defvar")) {
        read_defvar(reader);
    } else if (take_keyword(reader, "deftype")) {
        define(read_assignment(reader), KIND_TYPEDEF);
    } else if (take_keyword(reader, "defset")) {
        define(read_typed_name(reader), KIND_VARIABLE);
        if (take(reader, TOKEN_ASSIGN))
            read_body(reader, false);
    } else {
        if (!take_keyword(reader, "assert dump include") && is_in_record) {
            take_keyword(reader, "field");
            define(read_typed_name(reader), KIND_MEMBER);
        }
        do
            read_value(reader);
        while (take(reader, TOKEN_COMMA));
    }
    if (!take(reader, TOKEN_SEMICOLON) && reader->at == first)
        reader->at++;
}

void tablegen_scan(struct directives *directives)
{
    tablegen_lex(directives);
    struct tablegen_reader reader = {.analysis = directives->lexer->analysis,
                                     .at = directives->scan->code.items + 1,
                                     .region = NONE};
    while (reader.at->kind != TOKEN_END)
        read_statement(&reader, false);
    locals_release(&reader.locals);
}
