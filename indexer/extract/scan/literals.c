#include "extract/scan/literals.h"

#include "extract/scan/characters.h"
#include "util/lines.h"

enum { RAW_DELIMITER_MAX = 16, CHARACTER_LITERAL_MAX = 32 };

static const char *text_end(const struct analysis *analysis)
{
    return analysis->text.data + analysis->text.length;
}

static void add_span(struct analysis *analysis, const char *start, const char *end,
                     enum span_kind kind)
{
    *vector_push(&analysis->spans) = (struct span){(uint32_t)(start - analysis->text.data),
                                                   (uint32_t)(end - analysis->text.data), kind};
}

const char *record_span(struct analysis *analysis, const char *start, const char *end,
                        enum span_kind kind)
{
    add_span(analysis, start, end, kind);
    record_prose(analysis, start, end, kind == SPAN_COMMENT ? WORD_IN_COMMENT : WORD_IN_STRING,
                 false);
    return end;
}

static const char *logical_line_end(const struct analysis *analysis, const char *at)
{
    struct slice text = analysis->text;
    for (;;) {
        const char *end = text.data + line_end_from(text, (size_t)(at - text.data));
        const char *last = end;
        while (last > at && (last[-1] == ' ' || last[-1] == '\t'))
            last--;
        if (end == text_end(analysis) || last == at || last[-1] != '\\')
            return end;
        at = skip_line_end(end);
    }
}

static const char *block_comment_end(const char *at, const char *end)
{
    while ((at = memchr(at, '*', (size_t)(end - at)))) {
        at = skip_splices(at + 1);
        if (*at == '/')
            return at + 1;
    }
    return end;
}

const char *skip_comment(struct analysis *analysis, const char *at)
{
    const char *second = skip_splices(at + 1);
    if (*second != '*' && *second != '/')
        return at;
    const char *end = *second == '*' ? block_comment_end(second + 1, text_end(analysis))
                                     : logical_line_end(analysis, second + 1);
    return record_span(analysis, at, end, SPAN_COMMENT);
}

const char *skip_directive_text(struct analysis *analysis, const char *start, enum span_kind kind)
{
    const char *at = start;
    const char *end = start;
    char closer = 0;
    for (; (at = skip_splices(at)) < text_end(analysis) && !is_line_end(*at); at++) {
        if (!closer && at[0] == '/' && (at[1] == '*' || at[1] == '/'))
            break;
        if (*at == closer)
            closer = 0;
        else if (!closer && (*at == '"' || (*at == '<' && kind == SPAN_INCLUDE)))
            closer = *at == '<' ? '>' : '"';
        if (!g_ascii_isspace(*at))
            end = at + 1;
    }
    if (end > start)
        add_span(analysis, start, end, kind);
    record_prose(analysis, start, end, WORD_IN_STRING, false);
    return at;
}

/* Past the partner of `quote`; else at the end of the line, or at `limit`. */
static const char *quoted_end(const char *quote, const char *limit, bool *closed)
{
    const char *at = quote + 1;
    for (; (at = skip_splices(at)) < limit && !is_line_end(*at); at++) {
        if (*at == *quote) {
            *closed = true;
            return at + 1;
        }
        if (*at == '\\') {
            at = skip_splices(at + 1);
            if (at >= limit || is_line_end(*at))
                break;
        }
    }
    *closed = false;
    return at;
}

static const char *skip_quoted(struct analysis *analysis, const char *start, const char *quote)
{
    bool is_character = *quote == '\'';
    const char *limit = text_end(analysis);
    if (is_character && limit - quote > CHARACTER_LITERAL_MAX)
        limit = quote + CHARACTER_LITERAL_MAX;
    bool closed;
    const char *end = quoted_end(quote, limit, &closed);
    if (is_character && !closed)
        return NULL;
    add_span(analysis, start, end, SPAN_STRING);
    if (!is_character)
        record_prose(analysis, quote, end, WORD_IN_STRING, true);
    return end;
}

static const char *skip_raw_string(struct analysis *analysis, const char *start, const char *quote)
{
    size_t length = 0;
    while (length < RAW_DELIMITER_MAX && !strchr("()\\\" \t\r\n", quote[1 + length]))
        length++;
    const char *open = quote + 1 + length;
    if (*open != '(')
        return NULL;
    char closer[RAW_DELIMITER_MAX + 2] = {')'};
    memcpy(closer + 1, quote + 1, length);
    closer[length + 1] = '"';
    const char *close = memmem(open, (size_t)(text_end(analysis) - open), closer, length + 2);
    const char *end = close ? close + length + 2 : text_end(analysis);
    add_span(analysis, start, end, SPAN_STRING);
    record_prose(analysis, open, close ? close : end, WORD_IN_STRING, false);
    return end;
}

const char *skip_literal(struct analysis *analysis, const char *start, const char *quote)
{
    const char *at = start;
    if (at[0] == 'u' && at[1] == '8')
        at += 2;
    else if (*at == 'u' || *at == 'U' || *at == 'L')
        at++;
    if (at == quote)
        return skip_quoted(analysis, start, quote);
    if (at + 1 == quote && *at == 'R' && *quote == '"')
        return skip_raw_string(analysis, start, quote);
    return NULL;
}
