/* A file's name does not tell its assembler or its target, so its lines vote. */
#include "extract/asm/assembly.h"
#include "extract/scan/text.h"

struct votes {
    size_t intel, gnu, linker;
    size_t semicolon_comments, semicolon_separators;
    size_t at_comments, bar_comments;
};

static struct slice word_at(const char *at, const char *end)
{
    const char *rest = at + (*at == '.' || *at == '%' || *at == '#');
    return (struct slice){at, (size_t)(skip_ascii_word(rest, end) - at)};
}

static bool is_intel_directive(struct slice word)
{
    return assembly_word_operation(word, true) >= OP_DIRECTIVE &&
           (word.data[0] == '%' ? is_listed_word(word, "%macro %define %include %if %ifdef %ifndef")
                                : assembly_word_operation(word, false) == OP_UNKNOWN);
}

static void vote_on_start(struct votes *votes, const char *at, const char *end)
{
    struct slice first = word_at(at, end);
    const char *after = skip_blanks(at + first.length);
    if (*at == '/' || *at == '!' || *at == '@' || (at[0] == '#' && at[1] == ' ')) {
        votes->gnu += *at == '/' || at[1] == ' ';
        votes->at_comments += at[0] == '@' && at[1] == '@' && at[2] == ' ';
    } else if (*at == '.' || *at == '#') {
        votes->gnu +=
            is_listed_word(first, ".globl .global .text .section .macro .type .align .long "
                                  ".word .quad .byte #include #define");
        votes->at_comments += is_listed_word(first, ".arm .thumb .syntax .thumb_func");
        votes->intel += is_listed_word(first, ".code .CODE .model .MODEL");
    } else if (is_listed_word(first, "SECTIONS VERSION OUTPUT_ARCH OUTPUT_FORMAT") &&
               strchr("{(/\r\n", *after)) {
        votes->linker++;
    } else if (is_listed_word(first, "movel moveml moveq")) {
        votes->bar_comments += *after == '%';
    } else if (first.length && *after != ':' && *after != '(' && *after != '=') {
        struct slice second = word_at(after, end);
        votes->intel += is_intel_directive(first) ||
                        (second.length && *skip_blanks(after + second.length) != ',' &&
                         is_intel_directive(second));
    }
}

/* Three words with only blanks between them are seldom an instruction. */
static bool is_prose(const char *at, const char *end)
{
    for (int words = 0; words < 3; words++) {
        at = skip_blanks(at);
        if (!is_ascii_letter(*at))
            return false;
        at = skip_ascii_word(at, end);
    }
    return true;
}

static void vote_on_semicolon(struct votes *votes, const char *at, const char *end, bool is_first)
{
    const char *rest = skip_blanks(at + strspn(at, ";"));
    if (rest == end || is_line_end(*rest) || *rest == '/' || *rest == '#')
        return;
    struct slice word = word_at(rest, end);
    if (is_prose(rest, end) || (is_first && *rest != '\\'))
        votes->semicolon_comments++;
    else if (*rest == '\\' || *rest == '.' ||
             assembly_word_operation(word, false) >= OP_INSTRUCTION)
        votes->semicolon_separators++;
}

/* Looks for the line's first comment. Returns a place in its last line, past any block comment. */
static const char *vote_on_rest(struct votes *votes, const char *start, const char *end)
{
    const char *at = start;
    for (;; at++) {
        at += strcspn(at, "\r\n;@|/#!\"");
        bool stands_apart = at < end && (at == start || g_ascii_isspace(at[-1])) && at[1] == ' ';
        if (at[0] == '/' && at[1] == '*') {
            const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
            return close ? close : end;
        }
        if (*at == ';')
            vote_on_semicolon(votes, at, end, at == start);
        votes->at_comments += *at == '@' && stands_apart;
        votes->bar_comments += *at == '|' && is_prose(at + 1, end);
        if (!*at || strchr("\r\n;\"", *at) || stands_apart || (at[0] == '/' && at[1] == '/') ||
            (at == start && *at != '/'))
            return at;
    }
}

struct assembly_dialect assembly_dialect_of(struct slice text)
{
    struct votes votes = {0};
    const char *end = slice_end(text);
    for (size_t offset = bom_length(text); offset < text.length;) {
        const char *start = skip_blanks(text.data + offset);
        vote_on_start(&votes, start, end);
        offset = next_line_from(text, (size_t)(vote_on_rest(&votes, start, end) - text.data));
    }
    bool is_intel = votes.intel > votes.gnu && !votes.linker;
    return (struct assembly_dialect){
        .is_intel = is_intel,
        .is_linker_script = votes.linker > 0,
        .semicolon_comments = is_intel || votes.semicolon_comments > votes.semicolon_separators / 2,
        .at_comments = !is_intel && votes.at_comments > 0,
        .bar_comments = !is_intel && votes.bar_comments > 0,
    };
}
