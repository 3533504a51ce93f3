#include "measure/import/builder.h"

#include "resolve/resolve.h"

/* lcov's checksum is the MD5 of the line as it was saved, in base64, without padding. */
static bool has_checksum(struct slice text, const char *encoding, uint32_t digest)
{
    g_autoptr(GBytes) saved = encoding ? encoding_encode(encoding, text) : NULL;
    text = saved ? slice_of_gbytes(saved) : text;
    guint8 md5[16];
    gsize length = sizeof md5;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)text.data, (gssize)text.length);
    g_checksum_get_digest(checksum, md5, &length);
    g_autofree char *encoded = g_base64_encode(md5, length);
    encoded[strcspn(encoded, "=")] = '\0';
    return checksum_digest(encoded) == digest;
}

/* Tools differ in whether a BOM or a CR is part of the line. */
static bool line_has_checksum(struct source *source, const struct covered_line *covered)
{
    struct slice whole = source_text(source);
    struct line line = source_line(source, covered->line);
    size_t end = line.offset + line.text.length;
    size_t start = line.number == 1 ? 0 : line.offset;
    size_t longer = end + (end < whole.length && whole.data[end] == '\r');
    const char *encoding = encoding_choose(whole, source_encoding(source).name);
    return has_checksum(line.text, encoding, covered->checksum) ||
           has_checksum((struct slice){whole.data + start, end - start}, encoding,
                        covered->checksum) ||
           has_checksum((struct slice){whole.data + start, longer - start}, encoding,
                        covered->checksum);
}

static char *check_lines(const struct traced_file *file, struct source *source)
{
    if (file->conflict)
        return g_strdup_printf("its records have different checksums for line %u", file->conflict);
    VECTOR_FOREACH (const struct covered_line, line, &file->record.lines) {
        if (line->line > source_line_count(source))
            return g_strdup_printf("line %u has a count, but the file ends at line %u", line->line,
                                   source_line_count(source));
        if (line->checksum && line->line && !line_has_checksum(source, line))
            return g_strdup_printf("line %u does not have the checksum that was recorded",
                                   line->line);
    }
    return NULL;
}

/* The offset of the brace that opens a function's body, past those of its initialisers. */
static uint32_t body_start(struct slice text, struct extent extent)
{
    bool has_initialisers = false;
    char last = 0;
    int depth = 0;
    for (uint32_t at = extent.name_offset; at < MIN(extent.end, text.length); at++) {
        char byte = text.data[at];
        if (byte == '{' && depth == 0 && (!has_initialisers || last == ')' || last == '}'))
            return at;
        has_initialisers |= byte == ':' && depth == 0 && last == ')';
        depth += (byte == '(' || byte == '{') - (byte == ')' || byte == '}');
        if (!g_ascii_isspace(byte))
            last = byte;
    }
    return extent.end;
}

/* gcc gives the line of the name, and clang that of the brace. */
static bool head_is_on(struct source *source, const struct hit *hit, struct line line)
{
    struct extent extent = source_extent_of(source, hit);
    if (!extent.name.data)
        return hit->offset - line.offset < line.text.length;
    return extent.start <= line.offset + line.text.length &&
           line.offset <= body_start(source_text(source), extent);
}

/* A macro's call, or the head of a class with its implicit members, defines unseen functions. */
static bool may_define_unseen(struct source *source, struct line line)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits(source, hits);
    struct slice text = source_text(source);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        size_t end = hit->offset + hit->length;
        if (hit->offset - line.offset >= line.text.length)
            continue;
        bool is_class = BIT(hit->kind) & (BIT(KIND_CLASS) | BIT(KIND_STRUCT) | BIT(KIND_UNION));
        struct extent function = source_function_at(source, hit->offset);
        bool is_outside = !function.name.data || function.start == hit->offset;
        if (hit->role == ROLE_DEF
                ? is_class
                : hit->role == ROLE_REF && is_outside && end < text.length && text.data[end] == '(')
            return true;
    }
    return false;
}

/* Gives the line of a definition that fits where none is on the function's line; else 0. */
static uint32_t place_function(struct covered_function *function, struct source *source,
                               hit_vector *hits)
{
    struct linker_symbol symbol = linker_symbol_parse(function->symbol);
    struct line line = source_line(source, function->line);
    const struct hit *elsewhere = NULL;
    enum symbol_fit best = FIT_NONE;
    source_hits_of(source, slice_of(symbol.is_lambda ? "" : symbol.name.name), hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (hit->role != ROLE_DEF || hit->kind != KIND_FUNCTION)
            continue;
        enum symbol_fit fit = symbol_fit(&symbol, source, hit);
        if (line.number && head_is_on(source, hit, line)) {
            if (function->definition == NONE || fit > best)
                function->definition = hit->offset;
            best = MAX(best, fit);
        } else if (fit != FIT_NONE) {
            elsewhere = hit;
        }
    }
    linker_symbol_release(&symbol);
    if (function->definition != NONE || !elsewhere || function->line == 0)
        return 0;
    return may_define_unseen(source, line) ? 0 : source_line_at(source, elsewhere->offset).number;
}

char *placement_settle(struct traced_file *file, struct source *source)
{
    char *reason = check_lines(file, source);
    g_autoptr(hit_vector) hits = hit_vector_new();
    VECTOR_FOREACH (struct covered_function, function, &file->record.functions) {
        uint32_t line = reason ? 0 : place_function(function, source, hits);
        if (line) {
            g_autofree char *name = demangle(function->symbol);
            reason = g_strdup_printf("%s was measured at line %u, but is defined at line %u", name,
                                     function->line, line);
        }
    }
    return reason;
}
