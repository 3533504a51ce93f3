/* The source of a device tree. The names of nodes and properties are no names of the index: they
 * repeat in every node, and would drown those of C. */
#include "extract/devicetree/devicetree.h"
#include "extract/scan/record.h"

#define NODE_DEPTH_MAX 256

struct tree_reader {
    struct directives *directives;
    struct analysis *analysis;
    const char *end;
    bool is_in_value, is_in_bytes;
    bool is_compatible; /* the property in hand */
    bool is_include;    /* the string that comes next */
    size_t parentheses;
    u32_vector labels; /* the regions of open nodes, and then of the statement in hand */
    u32_vector nodes;  /* for each open node, how many labels there are with its own */
    size_t excess;     /* open nodes beyond the limit */
};

static bool is_node_name_byte(char byte)
{
    return is_ascii_letter(byte) || is_digit(byte) || byte == '-' || byte == ',' || byte == '@' ||
           byte == '#' || byte == '.' || byte == '+' || byte == '?';
}

/* #address-cells is a property. */
static bool starts_directive(const struct tree_reader *reader, const char *hash)
{
    const char *name = skip_blanks(hash + 1);
    const char *after = skip_ascii_word(name, reader->end);
    return !is_node_name_byte(*after) && directives_know(slice_between(name, after));
}

/* Ends the regions of the labels that belong to no open node. */
static void end_labels(struct tree_reader *reader, const char *end)
{
    size_t kept = reader->nodes.count ? *vector_last(&reader->nodes) : 0;
    while (reader->labels.count > kept)
        region_extend(reader->analysis, reader->labels.items[--reader->labels.count], end);
}

static void end_statement(struct tree_reader *reader, const char *at)
{
    if (*at == '{' && reader->nodes.count == NODE_DEPTH_MAX) {
        reader->analysis->limit = "a node nested more than " G_STRINGIFY(
            NODE_DEPTH_MAX) " deep is not recorded with its extent";
        reader->excess++;
    } else if (*at == '{') {
        *vector_push(&reader->nodes) = (uint32_t)reader->labels.count;
    } else if (*at == '}' && reader->excess) {
        reader->excess--;
    } else if (*at == '}' && reader->nodes.count) {
        reader->nodes.count--;
    }
    end_labels(reader, at + 1);
    reader->is_in_value = reader->is_in_bytes = reader->is_compatible = false;
    reader->parentheses = 0;
    /* An include guard is known by there being code in it. */
    if (*at == '{')
        *vector_push(&reader->directives->scan->code) = (struct token){.kind = TOKEN_OPEN_BRACE};
}

static const char *read_string(struct tree_reader *reader, const char *quote)
{
    struct analysis *analysis = reader->analysis;
    const char *end = skip_literal(analysis, quote, quote);
    struct slice text = slice_between(quote + 1, MAX(quote + 1, end - 1));
    if (reader->is_include)
        vector_last(&analysis->spans)->kind = SPAN_INCLUDE;
    else if (reader->is_compatible && end[-1] == '"' && compatible_is_valid(text))
        compatible_record(analysis, text, ROLE_REF);
    reader->is_include = false;
    return end;
}

/* &label, or &{/path}. In `(a & b)` and `(a&b)` it is an operator. */
static const char *read_reference(struct tree_reader *reader, const char *at)
{
    if (at[1] == '{') {
        const char *end = at + 2;
        while (is_node_name_byte(*end) || *end == '/')
            end++;
        return record_span(reader->analysis, at + 1, end + (*end == '}'), SPAN_STRING);
    }
    bool is_operator =
        reader->parentheses && (at[-1] == '&' || at[-1] == ')' || g_ascii_isalnum(at[-1]));
    if (is_operator || !is_ascii_letter(at[1]))
        return at + 1;
    const char *end = skip_ascii_word(at + 1, reader->end);
    record_name(reader->analysis, slice_between(at + 1, end), ROLE_REF, KIND_NODE);
    return end;
}

/* A comment, a keyword such as /delete-node/, or just the slash. */
static const char *read_slash(struct tree_reader *reader, const char *at)
{
    const char *end = skip_comment(reader->analysis, at);
    if (end != at)
        return end;
    end = at + 1 + strspn(at + 1, "abcdefghijklmnopqrstuvwxyz1-");
    if (*end != '/' || reader->parentheses)
        return at + 1;
    struct slice keyword = slice_between(at + 1, end);
    record_keyword(reader->analysis, keyword);
    reader->is_include = is_listed_word(keyword, "include");
    reader->is_in_value |= is_listed_word(keyword, "memreserve");
    return end + 1;
}

static bool has_lower_case(struct slice word)
{
    for (size_t i = 0; i < word.length; i++)
        if (g_ascii_islower(word.data[i]))
            return true;
    return false;
}

static const char *read_word(struct tree_reader *reader, const char *start)
{
    struct analysis *analysis = reader->analysis;
    const char *end = skip_ascii_word(start, reader->end);
    struct slice word = slice_between(start, end);
    bool is_name = is_ascii_letter(*start), is_value = reader->is_in_value || reader->parentheses;
    if (is_name && *end == ':' && !reader->parentheses) {
        struct occurrence *label = record_name(analysis, word, ROLE_DEF, KIND_NODE);
        *vector_push(&reader->labels) = region_begin(analysis, start, label);
        return end + 1;
    }
    while (!is_value && is_node_name_byte(*end))
        end++;
    /* Where a node or a property would stand, a macro is known by its capitals or its call. */
    bool is_call = is_name && end[strspn(end, " \t")] == '(' && (!is_value || *end == '(');
    bool is_macro = is_value ? !reader->is_in_bytes || word.length > 2
                             : end == start + word.length && (is_call || !has_lower_case(word));
    if (is_name && is_macro) {
        record_name(analysis, word, ROLE_REF, KIND_MACRO)->access =
            is_call ? ACCESS_CALL : ACCESS_READ;
        return end;
    }
    record_keyword(analysis, slice_between(start, end));
    if (!is_value)
        reader->is_compatible = slice_equal(slice_between(start, end), slice_of("compatible"));
    return MAX(end, start + 1);
}

/* Takes at least one byte. */
static const char *read_token(struct tree_reader *reader, const char *at)
{
    switch (*at) {
    case '"':
        return read_string(reader, at);
    case '\'': {
        const char *end = skip_literal(reader->analysis, at, at);
        return end ? end : at + 1;
    }
    case '/':
        return read_slash(reader, at);
    case '&':
        return read_reference(reader, at);
    case '{':
    case '}':
    case ';':
        end_statement(reader, at);
        break;
    case '=':
        reader->is_in_value = true;
        break;
    case '[':
    case ']':
        reader->is_in_bytes = *at == '[';
        break;
    case '(':
        reader->parentheses++;
        break;
    case ')':
        reader->parentheses -= reader->parentheses > 0;
        break;
    default:
        if (is_ascii_letter(*at) || is_digit(*at) || *at == '#')
            return read_word(reader, at);
    }
    return at + 1;
}

void devicetree_scan(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct tree_reader reader = {directives, lexer->analysis, .end = lexer->end};
    bool starts_line = true;
    for (const char *at = lexer->at; at < lexer->end;) {
        if (*at == ' ' || *at == '\t' || is_line_end(*at)) {
            starts_line |= is_line_end(*at++);
        } else if (starts_line && *at == '#' && starts_directive(&reader, at)) {
            lexer->at = at + 1;
            directives_read_line(directives);
            at = lexer->at;
        } else {
            starts_line = false;
            at = read_token(&reader, at);
        }
    }
    reader.nodes.count = 0;
    end_labels(&reader, lexer->at = lexer->end);
    directives_finish(directives);
    vector_release(&reader.labels);
    vector_release(&reader.nodes);
}
