#include "extract/treesitter/luajit.h"

#include "extract/scan/text.h"
#include "facts/name.h"
#include "util/vector.h"

/* The first that fits holds. The `::` of a label is here so that it ends no condition. */
static const struct {
    const char *written, *plain;
} operators[] = {
    {"~>>=", "   ="}, {"~>>", " >>"}, {"<<=", "  ="}, {">>=", "  ="}, {"..=", "  ="}, {"+=", " ="},
    {"-=", " ="},     {"*=", " ="},   {"/=", " ="},   {"%=", " ="},   {"&=", " ="},   {"|=", " ="},
    {"!=", "~="},     {"&&", "=="},   {"||", "=="},   {"??", "=="},   {"!", "#"},     {"::", "::"},
};

struct rewriter {
    struct slice text;
    char *plain;
    uint32_t depth;        /* of brackets */
    u32_vector conditions; /* the depth of each `?` that awaits its `:` */
    bool starts_statement; /* as far as the last token and the line ends tell */
};

/* The length of the long bracket at `at`, such as `[==[`, or 0. */
static size_t long_bracket_length(struct slice text, size_t at, char bracket)
{
    if (byte_at(text, at) != bracket)
        return 0;
    size_t end = at + 1;
    while (byte_at(text, end) == '=')
        end++;
    return byte_at(text, end) == bracket ? end + 1 - at : 0;
}

/* The end of the comment or string that starts at `at`, or else `at`. */
static size_t prose_end(struct slice text, size_t at)
{
    char first = text.data[at];
    if (first == '"' || first == '\'') {
        for (at++; at < text.length && text.data[at] != first && text.data[at] != '\n'; at++)
            at += text.data[at] == '\\';
        return at + 1;
    }
    bool is_comment = has_at(text, at, "--") || (at == 0 && first == '#');
    size_t open = is_comment ? at + 2 : at, length = long_bracket_length(text, open, '[');
    if (!length)
        return is_comment ? line_end_from(text, at) : at;
    for (at = open + length; at < text.length; at++)
        if (long_bracket_length(text, at, ']') == length)
            break;
    return at + length;
}

static void put(struct rewriter *self, size_t at, const char *plain)
{
    for (; *plain; plain++)
        self->plain[at++] = *plain;
}

/* `const` and `continue` are names wherever they can be. */
static size_t rewrite_word(struct rewriter *self, size_t start)
{
    size_t end = start;
    for (; is_name_byte(byte_at(self->text, end)); end++)
        if (self->text.data[end] == '_' && g_ascii_isdigit(self->text.data[start]))
            self->plain[end] = '0';
    size_t next = end;
    while (g_ascii_isspace(byte_at(self->text, next)))
        next++;
    struct slice word = {self->text.data + start, end - start};
    char after = byte_at(self->text, next);
    if (self->starts_statement && (is_name_byte(after) || after == ';' || after == '-')) {
        if (slice_equal(word, slice_of("const")) && after != '-')
            put(self, start, "local");
        else if (slice_equal(word, slice_of("continue")))
            put(self, start, "break   ");
    }
    self->starts_statement = slice_equal(word, slice_of("then")) ||
                             slice_equal(word, slice_of("else")) ||
                             slice_equal(word, slice_of("do"));
    return end;
}

/* Between `?` and `:`, a method can be called only inside brackets. */
static size_t rewrite_operator(struct rewriter *self, size_t at)
{
    char byte = self->text.data[at];
    self->starts_statement = byte == ';';
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (byte == *operators[i].written && has_at(self->text, at, operators[i].written)) {
            put(self, at, operators[i].plain);
            return at + strlen(operators[i].plain);
        }
    }
    if (has_at(self->text, at, "?.") && !g_ascii_isdigit(byte_at(self->text, at + 2))) {
        put(self, at, is_name_byte(byte_at(self->text, at + 2)) ? " ." : "  ");
        return at + 2;
    }
    if (byte == '?') {
        *vector_push(&self->conditions) = self->depth;
        put(self, at, "<");
    } else if (byte == ':' && self->conditions.count &&
               *vector_last(&self->conditions) == self->depth) {
        self->conditions.count--;
        put(self, at, "<");
    }
    self->depth += (byte == '(' || byte == '[' || byte == '{');
    self->depth -= (byte == ')' || byte == ']' || byte == '}');
    return at + 1;
}

char *luajit_rewrite(struct slice text)
{
    struct rewriter self = {text, g_memdup2(text.data, text.length), .starts_statement = true};
    for (size_t at = 0; at < text.length;) {
        size_t end = prose_end(text, at);
        if (end > at)
            at = end;
        else if (g_ascii_isspace(text.data[at]))
            self.starts_statement |= text.data[at++] == '\n';
        else if (is_name_byte(text.data[at]))
            at = rewrite_word(&self, at);
        else
            at = rewrite_operator(&self, at);
    }
    vector_release(&self.conditions);
    return self.plain;
}
