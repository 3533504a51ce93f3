#include "preproc/macro_text.h"

#include "extract/scan/keywords.h"
#include "facts/name.h"
#include "util/lines.h"

/* Of one macro's definition. */
enum { DEFINITION_BYTES_MAX = 1 << 20 };

bool piece_is_name(const struct piece *piece)
{
    return is_name_byte(piece->text[0]) && !g_ascii_isdigit(piece->text[0]);
}

size_t pieces_closer(const struct piece *pieces, size_t count, size_t open)
{
    size_t depth = 0;
    for (size_t at = open; at < count; at++) {
        depth += piece_is(&pieces[at], '(');
        if (piece_is(&pieces[at], ')') && --depth == 0)
            return at;
    }
    return count;
}

size_t pieces_enclosing_call(const piece_vector *pieces, size_t at)
{
    size_t depth = 0;
    for (size_t before = at; before-- > 1;) {
        const struct piece *piece = &pieces->items[before];
        depth += piece_is(piece, ')');
        if (piece_is(piece, '(') && depth-- == 0)
            return piece_is_name(piece - 1) ? before - 1 : at;
    }
    return at;
}

/* Longer ones come first. */
static const struct {
    char text[4];
    enum token_kind kind;
} punctuators[] = {
    {"(", TOKEN_OPEN_PAREN},  {")", TOKEN_CLOSE_PAREN},  {",", TOKEN_COMMA},
    {";", TOKEN_SEMICOLON},   {"->", TOKEN_ARROW},       {"{", TOKEN_OPEN_BRACE},
    {"}", TOKEN_CLOSE_BRACE}, {"[", TOKEN_OPEN_BRACKET}, {"]", TOKEN_CLOSE_BRACKET},
    {"...", TOKEN_ELLIPSIS},  {".", TOKEN_DOT},          {"::", TOKEN_SCOPE},
    {":", TOKEN_COLON},       {"==", TOKEN_OPERATOR},    {"=", TOKEN_ASSIGN},
    {"*=", TOKEN_UPDATE},     {"*", TOKEN_STAR},         {"&&", TOKEN_AND},
    {"&=", TOKEN_UPDATE},     {"&", TOKEN_AMPERSAND},    {"<<=", TOKEN_UPDATE},
    {"<<", TOKEN_OPERATOR},   {"<=", TOKEN_OPERATOR},    {"<", TOKEN_LESS},
    {">>=", TOKEN_UPDATE},    {">=", TOKEN_OPERATOR},    {">", TOKEN_GREATER},
    {"++", TOKEN_STEP},       {"+=", TOKEN_UPDATE},      {"+", TOKEN_SIGN},
    {"--", TOKEN_STEP},       {"-=", TOKEN_UPDATE},      {"-", TOKEN_SIGN},
    {"||", TOKEN_OR},         {"|=", TOKEN_UPDATE},      {"!=", TOKEN_OPERATOR},
    {"!", TOKEN_NOT},         {"/=", TOKEN_UPDATE},      {"%=", TOKEN_UPDATE},
    {"^=", TOKEN_UPDATE},     {"~", TOKEN_TILDE},        {"?", TOKEN_QUESTION},
    {"##", TOKEN_HASH},       {"#", TOKEN_HASH},
};

uint8_t word_kind(struct slice word)
{
    const struct word *keyword = word_table_find(keyword_table(), word);
    return keyword && keyword->keyword   ? keyword->keyword
           : g_ascii_isdigit(*word.data) ? TOKEN_NUMBER
                                         : TOKEN_NAME;
}

/* Cuts `text` down to its first token, and gives that one's kind. */
static uint8_t cut_token(struct slice *text)
{
    const char *bytes = text->data;
    size_t length = 1;
    if (is_name_byte(*bytes)) {
        while (length < text->length &&
               (is_name_byte(bytes[length]) || (g_ascii_isdigit(*bytes) && bytes[length] == '.')))
            length++;
        text->length = length;
        return word_kind(*text);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(punctuators); i++) {
        if (*punctuators[i].text == *bytes &&
            slice_starts_with(*text, slice_of(punctuators[i].text))) {
            text->length = strlen(punctuators[i].text);
            return punctuators[i].kind;
        }
    }
    text->length = 1;
    return TOKEN_OPERATOR;
}

uint32_t pieces_read(struct source *source, uint32_t start, uint32_t end, bool is_directive,
                     GStringChunk *strings, piece_vector *pieces)
{
    size_t span_count;
    const struct span *spans = source_spans(source, &span_count);
    size_t span =
        vector_count_below(spans, span_count, sizeof *spans, offsetof(struct span, end), start + 1);
    struct text_record *record = source_text_record(source);
    const struct text_frame *frame = text_record_frame_at(record, start);
    const char *text = (const char *)record->text.items;
    uint32_t at =
        frame && start == 0 ? (uint32_t)bom_length((struct slice){text, frame->end}) : start;
    bool starts_line =
        frame && (start == frame->start || text[start - 1] == '\n' || text[start - 1] == '\r');
    bool is_spaced = starts_line || (frame && g_ascii_isspace(text[start - 1])),
         is_continued = false;
    while (at < end && frame && (at < frame->end || (frame = text_record_frame_at(record, at)))) {
        char byte = text[at];
        bool is_span = span < span_count && spans[span].start <= at;
        struct slice token = {text + at, frame->end - at};
        struct piece piece = {
            .offset = at, .length = 1, .is_spaced = is_spaced, .starts_line = starts_line};
        if (is_span) {
            piece.length = spans[span].end - at;
            piece.kind = spans[span++].kind == SPAN_COMMENT ? TOKEN_END : TOKEN_STRING;
            token = slice_of(byte == '\'' ? "''" : "\"\"");
        } else if (byte == '\n' || byte == '\r') {
            if (is_directive && !is_continued)
                break;
            piece.length += slice_starts_with(token, slice_of("\r\n"));
            starts_line = true;
        } else if (!g_ascii_isspace(byte) && byte != '\\' && byte != 0) {
            piece.kind = cut_token(&token);
            piece.length = (uint32_t)token.length;
        }
        is_continued = byte == '\\' || (is_continued && (byte == ' ' || byte == '\t'));
        is_spaced = piece.kind == TOKEN_END;
        starts_line &= is_spaced;
        at += piece.length;
        if (piece.kind != TOKEN_END) {
            piece.text = intern_slice(strings, token);
            *vector_push(pieces) = piece;
        }
    }
    return at;
}

bool source_undefines(struct source *source, const struct hit *hit)
{
    if (hit->kind != KIND_MACRO || hit->role != ROLE_REF)
        return false;
    struct line line = source_line_at(source, hit->offset);
    return memmem(line.text.data, hit->offset - line.offset, "undef", strlen("undef"));
}

/* Returns where the body starts. */
static size_t read_parameters(struct macro *macro, GStringChunk *strings)
{
    const struct piece *pieces = macro->body.items;
    size_t close = pieces_closer(pieces, macro->body.count, 1);
    for (size_t at = 2; at < close; at++) {
        if (piece_is_name(&pieces[at]))
            *vector_push(&macro->parameters) = pieces[at].text;
        if (pieces[at].kind != TOKEN_ELLIPSIS || macro->is_variadic)
            continue;
        macro->is_variadic = true;
        if (!piece_is_name(&pieces[at - 1]))
            *vector_push(&macro->parameters) = g_string_chunk_insert_const(strings, "__VA_ARGS__");
    }
    return MIN(close + 1, macro->body.count);
}

struct macro *macro_read(struct source *source, const struct indexed_file *file, uint32_t offset,
                         GStringChunk *strings)
{
    struct macro *macro = g_new(struct macro, 1);
    *macro = (struct macro){.name = "", .file = *file, .offset = offset};
    macro->file.path = g_string_chunk_insert_const(strings, file->path);
    piece_vector *body = &macro->body;
    pieces_read(source, offset, offset + DEFINITION_BYTES_MAX, true, strings, body);
    if (body->count == 0)
        return macro;
    macro->name = body->items[0].text;
    macro->has_parameters =
        body->count > 1 && piece_is(&body->items[1], '(') && !body->items[1].is_spaced;
    size_t start = macro->has_parameters ? read_parameters(macro, strings) : 1;
    body->count -= start;
    memmove(body->items, body->items + start, body->count * sizeof *body->items);
    return macro;
}

void macro_free(void *macro)
{
    vector_release(&((struct macro *)macro)->parameters);
    vector_release(&((struct macro *)macro)->body);
    g_free(macro);
}
