#include "extract/treesitter/engine.h"

#include "extract/scan/prose.h"
#include "extract/treesitter/query.h"
#include "util/lines.h"
#include "util/vector.h"

/* A larger text would only spend the parser's budget of memory. */
enum { TEXT_BYTES_MAX = 2 << 20 };

enum { LONG_LINE_BYTES = 2000, BYTES_PER_CALL = 200 };

/* Whether most of it is long lines of code. Long lines of data have no parentheses. */
static bool is_minified(struct slice text)
{
    size_t minified = 0;
    for (size_t start = 0, end; start < text.length; start = end + 1) {
        end = line_end_from(text, start);
        size_t calls = 0;
        for (size_t at = start; end - start > LONG_LINE_BYTES && at < end; at++)
            calls += text.data[at] == '(';
        minified += calls * BYTES_PER_CALL > end - start ? end - start : 0;
    }
    return minified > text.length / 2;
}

/* The text as grammars expect it: no BOM, and LF for every line end. */
struct plain_text {
    byte_vector bytes;
    uint32_t start;     /* in the original */
    u32_vector dropped; /* the offsets in `bytes` that a CR stood before */
};

static struct plain_text plain_text_of(struct slice text)
{
    struct plain_text plain = {.start = (uint32_t)bom_length(text)};
    vector_reserve(&plain.bytes, text.length + 1);
    for (const char *at = text.data + plain.start; at < text.data + text.length; at++) {
        if (at[0] == '\r' && at[1] == '\n')
            *vector_push(&plain.dropped) = (uint32_t)plain.bytes.count;
        else
            plain.bytes.items[plain.bytes.count++] = *at == '\r' ? '\n' : (uint8_t)*at;
    }
    return plain;
}

static uint32_t original_offset(const struct plain_text *plain, uint32_t offset)
{
    const u32_vector *dropped = &plain->dropped;
    return plain->start + offset +
           (uint32_t)vector_count_below(dropped->items, dropped->count, sizeof(uint32_t), 0,
                                        offset);
}

static void restore_range(const struct plain_text *plain, struct range *range)
{
    if (range->end)
        *range = (struct range){original_offset(plain, range->start),
                                original_offset(plain, range->end)};
}

static bool find_marks(const struct compiled_query *compiled, struct slice original,
                       mark_vector *marks)
{
    struct plain_text plain = plain_text_of(original);
    struct slice text = {(const char *)plain.bytes.items, plain.bytes.count};
    bool ok = compiled_query_mark_text(compiled, text, marks);
    for (size_t i = 0; text.length != original.length && i < marks->count; i++) {
        struct mark *mark = &marks->items[i];
        restore_range(&plain, &mark->range);
        restore_range(&plain, &mark->extent);
        restore_range(&plain, &mark->qualifier);
        mark->after = mark->after ? original_offset(&plain, mark->after) : 0;
    }
    vector_release(&plain.bytes);
    vector_release(&plain.dropped);
    return ok;
}

/* Returns why it could not be done, or NULL. */
static const char *analyse(const struct grammar_spec *spec, struct analysis *analysis)
{
    if (analysis->text.length > TEXT_BYTES_MAX)
        return "it is over 2 MB, too large to parse; indexed by name only";
    if (is_minified(analysis->text))
        return "it is minified; indexed by name only";
    const struct compiled_query *compiled = compiled_query_of(spec, analysis->language);
    if (compiled->fault)
        return compiled->fault;
    mark_vector marks = {0};
    bool ok = find_marks(compiled, analysis->text, &marks);
    if (ok) {
        marks_sort(&marks);
        marks_bind(&marks, analysis);
        marks_record_prose(&marks, analysis);
        marks_record_clauses(&marks, analysis);
    }
    vector_release(&marks);
    return ok ? NULL : "parsing it takes too many steps or too much memory; indexed by name only";
}

void engine_run(const struct grammar_spec *spec, struct analysis *analysis, struct slice text,
                enum language language)
{
    prose_start(analysis, text, language);
    const char *failure = analyse(spec, analysis);
    if (failure) {
        analysis->limit = failure;
        prose_take_as_names(analysis);
    }
}
