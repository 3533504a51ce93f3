#include "extract/treesitter/marks.h"

#include "extract/scan/prose.h"
#include "util/lines.h"
#include "util/vector.h"

static int layer_of(const struct mark *mark)
{
    return mark->capture.type == MARK_USE ? MARK_DEFINITION : mark->capture.type;
}

static int compare_marks(const void *a, const void *b)
{
    const struct mark *left = a, *right = b;
    if (left->range.start != right->range.start)
        return left->range.start < right->range.start ? -1 : 1;
    if (left->range.end != right->range.end)
        return left->range.end > right->range.end ? -1 : 1;
    if (layer_of(left) != layer_of(right))
        return layer_of(left) - layer_of(right);
    if (left->capture.type == MARK_CLAUSE && left->capture.value != right->capture.value)
        return left->capture.value - right->capture.value;
    if (left->pattern != right->pattern)
        return left->pattern - right->pattern;
    return memcmp(&left->capture, &right->capture, sizeof left->capture);
}

/* A match at the root of a deep part of the tree is found from above it too. */
static bool is_repeated(const struct mark *mark)
{
    return compare_marks(mark - 1, mark) == 0 && mark[-1].after == mark->after &&
           ranges_equal(mark[-1].extent, mark->extent) &&
           ranges_equal(mark[-1].qualifier, mark->qualifier);
}

void marks_sort(mark_vector *marks)
{
    vector_sort(marks, compare_marks);
    size_t kept = 0;
    for (size_t i = 0; i < marks->count; i++)
        if (i == 0 || !is_repeated(&marks->items[i]))
            marks->items[kept++] = marks->items[i];
    marks->count = kept;
}

void marks_record_clauses(const mark_vector *marks, struct analysis *analysis)
{
    VECTOR_FOREACH (const struct mark, mark, marks)
        if (mark->capture.type == MARK_CLAUSE)
            *vector_push(&analysis->clauses) =
                (struct module_clause){mark->capture.value, mark->range.start, mark->range.end,
                                       mark->qualifier.start, mark->qualifier.end};
}

/* Records the spans and words between the names, going once through the text. */
struct prose_writer {
    struct analysis *analysis;
    uint32_t at;
    size_t next_name;
};

static void write_gap(struct prose_writer *writer, uint32_t end, unsigned prose)
{
    if (end <= writer->at)
        return;
    if (prose != PROSE_CODE)
        *vector_push(&writer->analysis->spans) = (struct span){writer->at, end, prose};
    prose_flag_words(writer->analysis, writer->at, end,
                     prose == SPAN_COMMENT  ? WORD_IN_COMMENT
                     : prose == SPAN_STRING ? WORD_IN_STRING
                                            : WORD_IN_TEXT);
    writer->at = end;
}

static bool is_one_word(struct slice name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_isalnum(name.data[i]) && name.data[i] != '_' && !(name.data[i] & 0x80))
            return false;
    return true;
}

/* A name is a hole in any string around it. */
static void write_up_to(struct prose_writer *writer, uint32_t end, unsigned prose)
{
    struct analysis *analysis = writer->analysis;
    for (; writer->next_name < analysis->occurrences.count; writer->next_name++) {
        const struct occurrence *name = &analysis->occurrences.items[writer->next_name];
        if (name->offset >= end)
            break;
        write_gap(writer, name->offset, prose);
        writer->at = name->offset + name->length;
        if (!is_one_word(word_table_text(&analysis->words, name->word)))
            prose_flag_words(analysis, name->offset, writer->at, WORD_IN_TEXT);
    }
    write_gap(writer, end, prose);
}

struct open_prose {
    uint32_t end;
    unsigned prose;
};

void marks_record_prose(const mark_vector *marks, struct analysis *analysis)
{
    struct prose_writer writer = {analysis, (uint32_t)bom_length(analysis->text), 0};
    VECTOR(struct open_prose) open = {0};
    *vector_push(&open) = (struct open_prose){(uint32_t)analysis->text.length, PROSE_CODE};
    VECTOR_FOREACH (const struct mark, mark, marks) {
        if (mark->capture.type != MARK_PROSE)
            continue;
        for (; open.count > 1 && vector_last(&open)->end <= mark->range.start; open.count--)
            write_up_to(&writer, vector_last(&open)->end, vector_last(&open)->prose);
        write_up_to(&writer, mark->range.start, vector_last(&open)->prose);
        *vector_push(&open) = (struct open_prose){mark->range.end, mark->capture.value};
    }
    for (; open.count; open.count--)
        write_up_to(&writer, vector_last(&open)->end, vector_last(&open)->prose);
    vector_release(&open);
}
