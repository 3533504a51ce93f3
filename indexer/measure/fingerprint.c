#include "measure/fingerprint.h"

#include "util/hash.h"
#include "util/lines.h"

static void hash_lines(u32_vector *hashes, struct source *source)
{
    size_t span_count;
    const struct span *spans = source_spans(source, &span_count);
    struct slice text = source_text(source);
    g_autoptr(GString) code = g_string_new(NULL);
    for (size_t at = bom_length(text), span = 0; at < text.length; at = next_line_from(text, at)) {
        g_string_truncate(code, 0);
        for (size_t from = at, end = line_end_from(text, at); from < end;) {
            while (span < span_count &&
                   (spans[span].kind != SPAN_COMMENT || spans[span].end <= from))
                span++;
            size_t to = span < span_count ? CLAMP(spans[span].start, from, end) : end;
            g_string_append_len(code, text.data + from, (gssize)(to - from));
            from = to < end ? spans[span].end : end;
        }
        while (code->len && g_ascii_isspace(code->str[code->len - 1]))
            g_string_truncate(code, code->len - 1);
        *vector_push(hashes) = code->len ? word_hash(slice_of_string(code)) | 1 : 0;
    }
}

void fingerprint_take(struct fingerprint *fingerprint, struct source *source)
{
    hash_lines(&fingerprint->lines, source);
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(GString) name = g_string_new(NULL);
    source_outline(source, hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct extent extent = source_function_at(source, hit->offset);
        bool is_repeat = fingerprint->functions.count &&
                         vector_last(&fingerprint->functions)->definition == hit->offset;
        if (!extent.name.data || extent.name_offset != hit->offset || is_repeat)
            continue;
        source_qualified_scope(source, hit->offset, name);
        struct function_span span = {
            hit->offset, word_hash(slice_of_string(name)), source_line_number(source, hit->offset),
            source_line_number(source, extent.start), source_line_number(source, extent.end - 1)};
        if (span.first_line && span.last_line <= fingerprint->lines.count)
            *vector_push(&fingerprint->functions) = span;
    }
}

bool fingerprint_has_code(const struct fingerprint *fingerprint, uint32_t line)
{
    return line - 1 < fingerprint->lines.count && fingerprint->lines.items[line - 1];
}

bool fingerprints_have_same_code(const struct fingerprint *a, const struct fingerprint *b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a->lines.count && !a->lines.items[i])
            i++;
        while (j < b->lines.count && !b->lines.items[j])
            j++;
        if (i == a->lines.count || j == b->lines.count)
            return i == a->lines.count && j == b->lines.count;
        if (a->lines.items[i] != b->lines.items[j])
            return false;
    }
}
