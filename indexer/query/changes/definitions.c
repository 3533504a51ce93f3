/* definitions_read. An old text has no resolver, so this goes by the outline and the brackets. */
#include "query/changes/definitions.h"

#include "facts/name.h"
#include "query/symbols/brackets.h"
#include "query/symbols/definition_lines.h"
#include "util/hash.h"
#include "util/lines.h"

/* Stands in `code` for each byte of a string. */
enum { IN_STRING = '"' };

static const unsigned type_kinds = BIT(KIND_CLASS) | BIT(KIND_STRUCT) | BIT(KIND_UNION) |
                                   BIT(KIND_ENUM) | BIT(KIND_INTERFACE) | BIT(KIND_TRAIT);

struct byte_range {
    uint32_t start, end;
};

struct definition_reader {
    struct source *source;
    struct slice text;
    char *code; /* the text with its comments blank and its strings hidden */
    bool is_c_family;
    GString *tokens;
    /* Once the `a` of `static int a = 1, b;` has been read: its `static int`, and the offset after
     * its comma. That is 0 after a definition with no comma. */
    struct byte_range specifiers;
    uint32_t after_comma;
};

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static char *code_of(struct source *source, struct slice text)
{
    char *code = g_malloc0(text.length + 1);
    memcpy(code, text.data, text.length);
    memset(code, ' ', bom_length(text));
    size_t count;
    const struct span *spans = source_spans(source, &count);
    for (const struct span *span = spans; span < spans + count; span++)
        for (uint32_t at = span->start; at < MIN(span->end, text.length); at++)
            if (!is_line_end(code[at]))
                code[at] = span->kind == SPAN_COMMENT ? ' ' : IN_STRING;
    for (size_t at = 1; at + 1 < text.length; at++) {
        if (code[at - 1] == '\'' && code[at + 1] == '\'' && !is_line_end(code[at]))
            code[at] = IN_STRING;
        else if (code[at] == '\\' && is_line_end(code[at + 1]))
            code[at] = ' ';
    }
    return code;
}

/* The offset just after the last byte of code before `at`. */
static uint32_t before_blanks(const char *code, uint32_t at)
{
    while (at > 0 && g_ascii_isspace(code[at - 1]))
        at--;
    return at;
}

static uint32_t after_blanks(const char *code, uint32_t at)
{
    while (g_ascii_isspace(code[at]))
        at++;
    return at;
}

static uint32_t line_start(const char *code, uint32_t at)
{
    while (at > 0 && !is_line_end(code[at - 1]))
        at--;
    return at;
}

/* Where the declaration of a variable, member or typedef starts. Its type may be on the line above
 * its name, or have a body: `typedef struct { ... } name;`. */
static uint32_t declaration_start(const struct definition_reader *reader, const struct hit *hit)
{
    enum { REACH = 1000 }; /* or a long line of many names would take quadratic time */
    const char *code = reader->code;
    uint32_t at = hit->offset;
    if (hit->kind == KIND_ENUMERATOR)
        return at;
    for (uint32_t steps = 0; at > 0 && steps < REACH && !strchr(";{", code[at - 1]); steps++) {
        if (code[at - 1] == '}' && hit->kind == KIND_TYPEDEF) {
            int depth = 0;
            do {
                at--;
                depth += (code[at] == '}') - (code[at] == '{');
            } while (at > 0 && depth > 0);
            at = before_blanks(code, at);
        } else if (code[at - 1] == '}' || (code[at - 1] == ',' && !reader->is_c_family)) {
            break;
        } else if (is_line_end(code[at - 1])) {
            uint32_t end = before_blanks(code, at), start = line_start(code, end);
            bool is_type = reader->is_c_family && end > 0 &&
                           next_line_from(reader->text, end) == at &&
                           (is_name_byte(code[end - 1]) || strchr("*&>", code[end - 1])) &&
                           code[start + strspn(code + start, " \t")] != '#' &&
                           !source_macro_at(reader->source, end - 1).name.data;
            if (!is_type)
                break;
            at = end;
        } else {
            at--;
        }
    }
    return MIN(after_blanks(code, at), hit->offset);
}

/* Moves the start of a definition up to its decorators, unless other code precedes it on its line.
 */
static uint32_t with_decorators(const struct definition_reader *reader, uint32_t start)
{
    uint32_t before = before_blanks(reader->code, start);
    if (reader->is_c_family || before > source_line_at(reader->source, start).offset)
        return start;
    return MIN(start, after_blanks(reader->code, source_attributes_start(reader->source, start)));
}

/* Moves the end of a type's body past attributes such as `__packed` and `__aligned(8)`. */
static uint32_t with_trailing_attributes(const struct definition_reader *reader, uint32_t end)
{
    const char *code = reader->code;
    for (uint32_t at; at = after_blanks(code, end), code[at] == '_' && code[at + 1] == '_';) {
        while (is_name_byte(code[at]))
            at++;
        end = at;
        at = after_blanks(code, at);
        for (int depth = code[at] == '('; depth > 0 && code[++at] && code[at] != ';'; end = at + 1)
            depth += bracket_nesting(code[at]);
    }
    return end;
}

/* Whether `hit` shares the specifiers of the definition before it, as `b` does in `int a, *b;`. */
static bool is_later_declarator(const struct definition_reader *reader, const struct hit *hit)
{
    uint32_t at = reader->after_comma;
    while (at && at < hit->offset && !strchr(";{}#", reader->code[at]))
        at++;
    return at && at == hit->offset;
}

/* The `static int` of `static int *name`, which starts at `start`; without the body of a type. */
static struct byte_range specifiers_of(const char *code, uint32_t start, const struct hit *hit)
{
    const char *body = memchr(code + start, '{', hit->offset - start);
    uint32_t end = body ? (uint32_t)(body - code) : hit->offset;
    while (end > start && (g_ascii_isspace(code[end - 1]) || strchr("*&(", code[end - 1])))
        end--;
    return (struct byte_range){start, end};
}

/* Where the body or the value starts. */
static uint32_t signature_end(const struct definition_reader *reader, const struct hit *hit,
                              uint32_t end)
{
    const char *code = reader->code;
    uint32_t at = hit->offset + hit->length;
    if (hit->kind == KIND_MACRO && reader->is_c_family)
        return MIN(end, code[at] == '(' ? at + (uint32_t)strcspn(code + at, ")") + 1 : at);
    bool is_function = hit->kind == KIND_FUNCTION;
    bool ends_at_colon = (is_function && reader->is_c_family) ||
                         (strcmp(language_name(source_language(reader->source)), "python") == 0 &&
                          (is_function || hit->kind == KIND_CLASS));
    for (int depth = 0; at < end; at++) {
        bool is_colon = code[at] == ':' && code[at - 1] != ':' && code[at + 1] != ':';
        bool is_value = code[at] == '=' && (!is_function || code[at + 1] == '>');
        if (depth <= 0 && (code[at] == '{' || is_value || (is_colon && ends_at_colon) ||
                           (is_line_end(code[at]) && !reader->is_c_family)))
            break;
        depth += (code[at] == '(' || code[at] == '[') - (code[at] == ')' || code[at] == ']');
    }
    return MIN(at, end);
}

/* Whether two tokens would become one without the blank between them. */
static bool would_join(char left, char right)
{
    return (is_name_byte(left) && is_name_byte(right)) || (left == right && strchr("+-&", left));
}

/* Outside the C family a line end counts, and so does a line's indentation beyond `margin`. */
static void append_tokens(struct definition_reader *reader, struct byte_range range,
                          uint32_t margin)
{
    const char *code = reader->code;
    GString *tokens = reader->tokens;
    bool is_parted = true, starts_line = false;
    for (uint32_t at = range.start; at < range.end; at++) {
        if (g_ascii_isspace(code[at])) {
            is_parted = true;
            starts_line |= is_line_end(code[at]) && !reader->is_c_family;
            continue;
        }
        if (tokens->len && starts_line)
            g_string_append_printf(tokens, "\n%u ",
                                   MAX(at - line_start(code, at), margin) - margin);
        else if (tokens->len && is_parted && would_join(tokens->str[tokens->len - 1], code[at]))
            g_string_append_c(tokens, ' ');
        g_string_append_c(tokens, reader->text.data[at]);
        is_parted = starts_line = false;
    }
}

static uint64_t hash_tokens(const struct definition_reader *reader)
{
    return XXH3_64bits(reader->tokens->str, reader->tokens->len);
}

/* Appends a type's body, without the functions and macros among the hits that follow its own. */
static void append_body(struct definition_reader *reader, const hit_vector *hits, size_t index,
                        struct byte_range body, uint32_t margin)
{
    enum kind kind = hits->items[index].kind;
    for (size_t i = index + 1; kind != KIND_FUNCTION && kind != KIND_MACRO && i < hits->count &&
                               hits->items[i].offset < body.end;
         i++) {
        const struct hit *inner = &hits->items[i];
        struct extent extent = source_extent_of(reader->source, inner);
        bool is_macro = inner->kind == KIND_MACRO;
        if (!is_macro && (inner->kind != KIND_FUNCTION || !extent.name.data))
            continue;
        uint32_t start = is_macro ? line_start(reader->code, inner->offset)
                                  : with_decorators(reader, extent.start);
        if (start < body.start)
            continue;
        append_tokens(reader, (struct byte_range){body.start, start}, margin);
        body.start = definition_end(reader->source, inner);
    }
    append_tokens(reader, body, margin);
}

static bool has_static(const struct definition_reader *reader, struct byte_range head)
{
    const char *found = memmem(reader->code + head.start, head.end - head.start, "static", 6);
    return found && !is_name_byte(found[6]);
}

static uint32_t owner_of(struct source *source, const struct hit *hit)
{
    uint32_t region = hit->kind == KIND_MEMBER || hit->kind == KIND_ENUMERATOR
                          ? source_region_at(source, hit->offset, type_kinds)
                          : NONE;
    return region == NONE ? NONE : source_region(source, region).extent.name_offset;
}

static struct hashed_definition read_one(struct definition_reader *reader, const hit_vector *hits,
                                         size_t index)
{
    struct source *source = reader->source;
    const struct hit *hit = &hits->items[index];
    struct extent extent = definition_extent(source, hit);
    bool is_declarator =
        reader->is_c_family && !extent.name.data && !hit->inferred && hit->kind != KIND_ENUMERATOR;
    bool is_later = is_declarator && is_later_declarator(reader, hit);
    uint32_t start = with_decorators(
        reader, extent.name.data ? MIN(extent.start, hit->offset)
                : is_later       ? MIN(after_blanks(reader->code, reader->after_comma), hit->offset)
                                 : declaration_start(reader, hit));
    uint32_t end = before_blanks(reader->code, definition_end(source, hit));
    if (!is_later)
        reader->specifiers = specifiers_of(reader->code, start, hit);
    reader->after_comma = is_declarator && end && reader->code[end - 1] == ',' ? end : 0;
    if (reader->is_c_family && (BIT(hit->kind) & type_kinds))
        end = with_trailing_attributes(reader, end);
    /* The last enumerator gains a comma when another is added. */
    if (end > hit->offset + hit->length && strchr(",;", reader->code[end - 1]))
        end--;
    end = MAX(end, hit->offset + MAX(hit->length, 1));
    const char *type_body = memchr(reader->code + start, '{', hit->offset - start);
    uint32_t body = type_body && hit->kind == KIND_TYPEDEF ? (uint32_t)(type_body - reader->code)
                                                           : signature_end(reader, hit, end);
    uint32_t margin = start - source_line_at(source, start).offset;

    struct hashed_definition definition = {slice_dup(hit->name),
                                           .kind = hit->kind,
                                           .offset = hit->offset,
                                           .line = source_line_number(source, hit->offset),
                                           .first_line = source_line_number(source, start),
                                           .last_line = source_line_number(source, end - 1),
                                           .owner = owner_of(source, hit),
                                           .is_external = reader->is_c_family &&
                                                          !has_static(reader, reader->specifiers)};
    source_qualified_name(source, hit, reader->tokens);
    definition.qualified_name = g_strdup(reader->tokens->str);
    g_string_truncate(reader->tokens, 0);
    if (is_later)
        append_tokens(reader, reader->specifiers, margin);
    append_tokens(reader, (struct byte_range){start, body}, margin);
    definition.signature_hash = hash_tokens(reader);
    g_string_append_c(reader->tokens, '\n');
    append_body(reader, hits, index, (struct byte_range){body, end}, margin);
    definition.hash = hash_tokens(reader);
    return definition;
}

static bool is_compared(struct source *source, const struct hit *hit, size_t length)
{
    return hit->role == ROLE_DEF && hit->kind != KIND_NAMESPACE && !hit->is_implicit &&
           hit->offset + hit->length <= length &&
           (hit->kind == KIND_FUNCTION || hit->kind == KIND_MACRO ||
            !source_function_at(source, hit->offset).name.data);
}

void definitions_read(struct source *source, guint file, hashed_definition_vector *definitions)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_outline(source, hits);
    struct slice text = source_text(source);
    VECTOR_KEEP(struct hit, hit, hits, is_compared(source, hit, text.length));
    if (hits->count == 0)
        return;
    g_autofree char *code = code_of(source, text);
    g_autoptr(GString) tokens = g_string_new(NULL);
    struct definition_reader reader = {
        source, text, code, language_is_c_family(source_language(source)), .tokens = tokens};
    for (size_t i = 0; i < hits->count; i++) {
        *vector_push(definitions) = read_one(&reader, hits, i);
        vector_last(definitions)->file = file;
    }
}
