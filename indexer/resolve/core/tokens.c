#include "resolve/core/tokens.h"

#include "extract/scan/keywords.h"
#include "facts/name.h"

enum {
    TOKENS_MAX = 30000,  /* in each direction */
    STRETCH_BYTES = 256, /* read at once, of a longer line */
    CONTINUED_LINES_MAX = 500,
    ANGLE_TOKENS_MAX = 300,
};

static struct tokens *tokens_new(struct resolver *resolver, struct tokens fields)
{
    if (resolver->windows_used == resolver->windows->len)
        g_ptr_array_add(resolver->windows, g_new0(struct tokens, 1));
    struct tokens *tokens = resolver->windows->pdata[resolver->windows_used++];
    fields.resolver = resolver;
    fields.before = tokens->before;
    fields.after = tokens->after;
    fields.before.count = fields.after.count = 0;
    *tokens = fields;
    return tokens;
}

void tokens_free(void *data)
{
    struct tokens *tokens = data;
    vector_release(&tokens->before);
    vector_release(&tokens->after);
    g_free(tokens);
}

struct tokens *tokens_for_expansion(struct tokens *outer, const struct declaration *macro)
{
    return tokens_new(outer->resolver, (struct tokens){.file = outer->file,
                                                       .offset = outer->offset,
                                                       .bindings = outer->bindings,
                                                       .macro = macro,
                                                       .outer = outer});
}

struct tokens *tokens_keep(const struct tokens *expansion)
{
    struct tokens *copy = g_new(struct tokens, 1);
    *copy = (struct tokens){.resolver = expansion->resolver,
                            .file = expansion->file,
                            .offset = expansion->offset,
                            .macro = expansion->macro};
    vector_append(&copy->after, expansion->after.items, expansion->after.count);
    g_ptr_array_add(copy->resolver->lasting_windows, copy);
    return copy;
}

/* Frames hold whole lines, so the line of `offset` is all in what this gives. */
static const char *text_around(struct source *source, uint32_t offset, uint32_t *start,
                               uint32_t *end)
{
    struct text_record *record = source_text_record(source);
    const struct text_frame *frame = text_record_frame_at(record, offset);
    *start = frame ? frame->start : offset;
    *end = frame ? frame->end : offset;
    return (const char *)record->text.items;
}

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* The start of the line that holds `offset`, or NONE if that is more than a stretch away. */
static uint32_t line_start(struct source *source, uint32_t offset)
{
    uint32_t start, end, at = offset;
    const char *text = text_around(source, offset, &start, &end);
    at -= at > start && text[at] == '\n' && text[at - 1] == '\r';
    for (; at > start && !is_line_end(text[at - 1]); at--)
        if (offset - at == STRETCH_BYTES)
            return NONE;
    return at;
}

/* Whether a backslash joins the line that starts at `line` to the one before. */
static bool is_continuation(struct source *source, uint32_t line)
{
    uint32_t start, end, at = line - 1;
    const char *text = line ? text_around(source, at, &start, &end) : NULL;
    if (!text || start == end)
        return false;
    at -= at > start && text[at] == '\n' && text[at - 1] == '\r';
    return at > start && text[at - 1] == '\\';
}

/* The start of the directive that holds the line which starts at `line`, or NONE. */
static uint32_t directive_start(struct source *source, uint32_t line)
{
    for (int i = 0; line != NONE && i < CONTINUED_LINES_MAX && is_continuation(source, line); i++)
        line = line_start(source, line - 1);
    if (line == NONE)
        return NONE;
    uint32_t start, end, at = line;
    const char *text = text_around(source, line, &start, &end);
    while (at < end && (text[at] == ' ' || text[at] == '\t'))
        at++;
    return at < end && text[at] == '#' && !source_span_at(source, at) ? line : NONE;
}

/* Just past the line that holds `offset`; with `joins`, past the lines that continue it too. */
static uint32_t line_end(struct source *source, uint32_t offset, bool joins)
{
    do {
        uint32_t start, end;
        const char *text = text_around(source, offset, &start, &end);
        if (start == end)
            return source_size(source);
        uint32_t limit = joins ? end : MIN(end, offset + STRETCH_BYTES);
        while (offset < limit && !is_line_end(text[offset]))
            offset++;
        offset += offset + 1 < end && text[offset] == '\r' && text[offset + 1] == '\n';
        offset += offset < end && is_line_end(text[offset]);
    } while (joins && is_continuation(source, offset));
    return offset;
}

struct tokens *tokens_at(struct resolver *resolver, struct code_file *file, uint32_t offset)
{
    struct source *source = file_source(resolver, file);
    struct tokens *tokens = tokens_new(resolver, (struct tokens){.file = file,
                                                                 .offset = offset,
                                                                 .read_from = offset,
                                                                 .read_to = offset,
                                                                 .end = source_size(source)});
    uint32_t directive = directive_start(source, line_start(source, offset));
    if (directive != NONE) {
        struct extent macro = source_macro_at(source, offset);
        tokens->is_directive = true;
        tokens->start = macro.name.data ? macro.start : directive;
        tokens->end = line_end(source, offset, true);
    }
    return tokens;
}

/* Appends the tokens that start in a stretch, and gives where the last one ends. */
static uint32_t read_stretch(struct tokens *tokens, uint32_t start, uint32_t end, piece_vector *out)
{
    size_t first = out->count;
    end = pieces_read(file_source(tokens->resolver, tokens->file), start, end, false,
                      tokens->resolver->strings, out);
    for (size_t i = first; i < out->count; i++)
        out->items[i].file = tokens->file;
    return end;
}

static void read_forward(struct tokens *tokens)
{
    struct source *source = file_source(tokens->resolver, tokens->file);
    uint32_t from = tokens->read_to;
    bool skips = !tokens->is_directive && from != tokens->offset &&
                 directive_start(source, line_start(source, from)) != NONE;
    uint32_t to = line_end(source, from, skips);
    to = MAX(MIN(to, tokens->end), from + 1);
    uint32_t read_to = skips ? to : read_stretch(tokens, from, to, &tokens->after);
    tokens->read_to = MAX(to, read_to);
}

static void read_backward(struct tokens *tokens)
{
    struct source *source = file_source(tokens->resolver, tokens->file);
    uint32_t to = tokens->read_from, from = line_start(source, to - 1);
    uint32_t directive = tokens->is_directive ? NONE : directive_start(source, from);
    if (directive != NONE) {
        tokens->read_from = directive;
        return;
    }
    if (from == NONE) {
        uint32_t start, end;
        const char *text = text_around(source, to - 1, &start, &end);
        for (from = to - STRETCH_BYTES; from > start && !strchr(" \t,;()", text[from - 1]);)
            from--;
    }
    const struct span *span = source_span_at(source, from);
    tokens->read_from = from = MAX(span ? span->start : from, tokens->start);

    size_t first = tokens->before.count;
    read_stretch(tokens, from, to, &tokens->before);
    for (size_t last = tokens->before.count; first + 1 < last; first++) {
        struct piece swapped = tokens->before.items[first];
        tokens->before.items[first] = tokens->before.items[--last];
        tokens->before.items[last] = swapped;
    }
}

struct piece token_at(struct tokens *tokens, int at)
{
    piece_vector *side = at < 0 ? &tokens->before : &tokens->after;
    size_t index = at < 0 ? (size_t) - (at + 1) : (size_t)at;
    while (index >= side->count) {
        bool has_more = at < 0 ? tokens->read_from > tokens->start : tokens->read_to < tokens->end;
        if (!has_more || index > TOKENS_MAX)
            return (struct piece){.text = "", .kind = TOKEN_END};
        (at < 0 ? read_backward : read_forward)(tokens);
    }
    struct piece piece = side->items[index];
    if (piece.kind & KEYWORD_CXX_ONLY) {
        bool is_cxx = file_is_cxx(tokens->file) || (piece.file && file_is_cxx(piece.file));
        piece.kind = is_cxx ? piece.kind & ~KEYWORD_CXX_ONLY : TOKEN_NAME;
    }
    return piece;
}

int partner_of(struct tokens *tokens, int bracket)
{
    int step = token_opens(kind_at(tokens, bracket)) ? 1 : -1;
    for (int at = bracket, depth = 0;; at += step) {
        enum token_kind kind = kind_at(tokens, at);
        depth += token_opens(kind) - token_closes(kind);
        if (kind == TOKEN_END)
            return LOST;
        if (depth == 0)
            return at;
    }
}

int angle_partner_of(struct tokens *tokens, int angle)
{
    int step = kind_at(tokens, angle) == TOKEN_LESS ? 1 : -1;
    for (int at = angle, depth = 0; ABS(at - angle) < ANGLE_TOKENS_MAX; at += step) {
        enum token_kind kind = kind_at(tokens, at);
        depth += (kind == TOKEN_LESS) - (kind == TOKEN_GREATER);
        if (depth == 0)
            return at;
        bool is_inward = step > 0 ? token_opens(kind) : token_closes(kind);
        /* `a < b && c > d` is no template, but `T<U&&>` is. */
        bool is_logic =
            kind == TOKEN_OR || kind == TOKEN_QUESTION ||
            (kind == TOKEN_AND && kind_at(tokens, at + 1) != TOKEN_GREATER &&
             kind_at(tokens, at + 1) != TOKEN_COMMA && kind_at(tokens, at - 1) != TOKEN_GREATER &&
             !text_at_is(tokens, at - 1, "value"));
        if (is_inward && kind != TOKEN_OPEN_BRACE && kind != TOKEN_CLOSE_BRACE)
            at = partner_of(tokens, at);
        else if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || is_logic || token_opens(kind) ||
                 token_closes(kind))
            break;
    }
    return LOST;
}

int token_past(struct tokens *tokens, int at, bool has_templates)
{
    enum token_kind kind = kind_at(tokens, at);
    if (token_opens(kind))
        return partner_of(tokens, at) + 1;
    bool may_be_template = has_templates &&
                           (kind == TOKEN_NAME || kind == TOKEN_CAST || kind == TOKEN_TEMPLATE) &&
                           kind_at(tokens, at + 1) == TOKEN_LESS;
    int close = may_be_template ? angle_partner_of(tokens, at + 1) : LOST;
    return (close == LOST ? at : close) + 1;
}

int end_of_item(struct tokens *tokens, int first, bool has_templates)
{
    for (int at = first;; at = token_past(tokens, at, has_templates)) {
        enum token_kind kind = kind_at(tokens, at);
        if (kind == TOKEN_COMMA || kind == TOKEN_SEMICOLON || kind == TOKEN_END ||
            token_closes(kind))
            return at;
    }
}

static int find_bracket(struct tokens *tokens, int at, unsigned *commas)
{
    for (*commas = 0;;) {
        if (tokens->last_bracket.is_known && at == tokens->last_bracket.at) {
            *commas += tokens->last_bracket.commas;
            return tokens->last_bracket.open;
        }
        enum token_kind kind = kind_at(tokens, --at);
        *commas += kind == TOKEN_COMMA;
        if (token_opens(kind))
            return at;
        if (kind == TOKEN_END || kind == TOKEN_SEMICOLON)
            return LOST;
        if (token_closes(kind))
            at = partner_of(tokens, at);
    }
}

int enclosing_bracket(struct tokens *tokens, int at, unsigned *commas)
{
    tokens->last_bracket.open = find_bracket(tokens, at, commas);
    tokens->last_bracket.at = at;
    tokens->last_bracket.commas = *commas;
    tokens->last_bracket.is_known = true;
    return tokens->last_bracket.open;
}

int qualified_name_start(struct tokens *tokens, int at)
{
    for (;;) {
        int scope = at - 1 - (kind_at(tokens, at - 1) == TOKEN_TEMPLATE);
        if (kind_at(tokens, scope) != TOKEN_SCOPE)
            return at;
        int owner = scope - 1;
        if (kind_at(tokens, owner) == TOKEN_GREATER)
            owner = angle_partner_of(tokens, owner) - 1;
        if (kind_at(tokens, owner) != TOKEN_NAME)
            return scope;
        at = owner;
    }
}
