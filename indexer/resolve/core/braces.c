/* The pairs of braces in a file. A table may have a million tokens before the one that is asked
 * about, so its opening brace is not looked for token by token. */
#include "resolve/core/tokens.h"

#include "util/lines.h"

struct brace_scan {
    struct code_file *file;
    struct slice text;
    uint32_t open;         /* the index of the innermost brace that is open, or NONE */
    u32_vector at_each_if; /* what `open` was at each #if around */
};

/* Each arm of an #if starts with the braces that were open before the first. Gives the end of the
 * directive whose # is at `at`. */
static size_t pass_directive(struct brace_scan *scan, size_t at)
{
    struct slice text = scan->text;
    while (++at < text.length && (text.data[at] == ' ' || text.data[at] == '\t'))
        continue;
    struct slice rest = {text.data + at, text.length - at};
    if (slice_starts_with(rest, slice_of("if")))
        *vector_push(&scan->at_each_if) = scan->open;
    else if (scan->at_each_if.count && slice_starts_with(rest, slice_of("el")))
        scan->open = *vector_last(&scan->at_each_if);
    else if (scan->at_each_if.count && slice_starts_with(rest, slice_of("endif")))
        scan->at_each_if.count--;
    while ((at = line_end_from(text, at)) < text.length && text.data[at - 1] == '\\')
        at = next_line_from(text, at);
    return at;
}

static void find_braces(struct resolver *resolver, struct code_file *file)
{
    struct source *source = file_source(resolver, file);
    struct brace_scan scan = {file, source_text(source), .open = NONE};
    bool has_directives = language_has_preprocessor(file->language);
    size_t span_count, span = 0;
    const struct span *spans = source_spans(source, &span_count);
    for (size_t at = 0; at < scan.text.length; at++) {
        char byte = scan.text.data[at];
        if (byte != '{' && byte != '}' && (byte != '#' || !has_directives))
            continue;
        while (span < span_count && spans[span].end <= at)
            span++;
        if (span < span_count && spans[span].start <= at) {
            at = spans[span].end - 1;
        } else if (byte == '#') {
            at = pass_directive(&scan, at);
        } else if (byte == '{') {
            *vector_push(&file->braces) = (struct brace){(uint32_t)at, NONE, scan.open};
            scan.open = (uint32_t)file->braces.count - 1;
        } else if (scan.open != NONE) {
            file->braces.items[scan.open].close = (uint32_t)at;
            scan.open = file->braces.items[scan.open].outer;
        }
    }
    vector_release(&scan.at_each_if);
    file->has_braces = true;
}

const struct brace *brace_outer(const struct code_file *file, const struct brace *brace)
{
    return brace->outer == NONE ? NULL : &file->braces.items[brace->outer];
}

const struct brace *brace_around(struct resolver *resolver, struct code_file *file, uint32_t offset)
{
    if (!file->has_braces)
        find_braces(resolver, file);
    size_t opened = VECTOR_LOWER_BOUND(struct brace, &file->braces, open, offset);
    const struct brace *brace = opened ? &file->braces.items[opened - 1] : NULL;
    while (brace && brace->close < offset)
        brace = brace_outer(file, brace);
    return brace;
}

int brace_before(struct tokens **tokens, int at)
{
    struct tokens *from = *tokens;
    if (from->macro || from->is_directive) {
        unsigned commas;
        do
            at = enclosing_bracket(from, at, &commas);
        while (at != LOST && kind_at(from, at) != TOKEN_OPEN_BRACE);
        return at;
    }
    const struct brace *brace = brace_around(from->resolver, from->file, token_at(from, at).offset);
    if (brace)
        *tokens = tokens_at(from->resolver, from->file, brace->open);
    return brace ? 0 : LOST;
}

int partner_of_brace(struct tokens **tokens, int close)
{
    return (*tokens)->macro || (*tokens)->is_directive ? partner_of(*tokens, close)
                                                       : brace_before(tokens, close);
}
