#include "extract/treesitter/marks.h"

#include "extract/scan/prose.h"
#include "util/lines.h"
#include "util/vector.h"

static int layer_of(const struct mark *mark)
{
    return mark->sense.type == MARK_USE ? MARK_DEFINITION : mark->sense.type;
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
    if (left->sense.type == MARK_CLAUSE && left->sense.value != right->sense.value)
        return left->sense.value - right->sense.value;
    if (left->pattern != right->pattern)
        return left->pattern - right->pattern;
    return memcmp(&left->sense, &right->sense, sizeof left->sense);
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
        if (mark->sense.type == MARK_CLAUSE)
            *vector_push(&analysis->clauses) =
                (struct module_clause){mark->sense.value, mark->range.start, mark->range.end,
                                       mark->qualifier.start, mark->qualifier.end};
}

/* Goes once through the text. */
struct painter {
    struct analysis *analysis;
    uint32_t at;
    size_t next_name;
};

static void paint_gap(struct painter *painter, uint32_t end, unsigned prose)
{
    if (end <= painter->at)
        return;
    if (prose != PROSE_CODE)
        *vector_push(&painter->analysis->spans) = (struct span){painter->at, end, prose};
    prose_flag_words(painter->analysis, painter->at, end,
                     prose == SPAN_COMMENT  ? WORD_IN_COMMENT
                     : prose == SPAN_STRING ? WORD_IN_STRING
                                            : WORD_IN_TEXT);
    painter->at = end;
}

static bool is_one_word(struct slice name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_isalnum(name.data[i]) && name.data[i] != '_' && !(name.data[i] & 0x80))
            return false;
    return true;
}

/* A name is a hole in any string around it. */
static void paint(struct painter *painter, uint32_t end, unsigned prose)
{
    struct analysis *analysis = painter->analysis;
    for (; painter->next_name < analysis->occurrences.count; painter->next_name++) {
        const struct occurrence *name = &analysis->occurrences.items[painter->next_name];
        if (name->offset >= end)
            break;
        paint_gap(painter, name->offset, prose);
        painter->at = name->offset + name->length;
        if (!is_one_word(word_table_text(&analysis->words, name->word)))
            prose_flag_words(analysis, name->offset, painter->at, WORD_IN_TEXT);
    }
    paint_gap(painter, end, prose);
}

struct stretch {
    uint32_t end;
    unsigned prose;
};

void marks_record_prose(const mark_vector *marks, struct analysis *analysis)
{
    struct painter painter = {analysis, (uint32_t)bom_length(analysis->text), 0};
    VECTOR(struct stretch) open = {0};
    *vector_push(&open) = (struct stretch){(uint32_t)analysis->text.length, PROSE_CODE};
    VECTOR_FOREACH (const struct mark, mark, marks) {
        if (mark->sense.type != MARK_PROSE)
            continue;
        for (; open.count > 1 && vector_last(&open)->end <= mark->range.start; open.count--)
            paint(&painter, vector_last(&open)->end, vector_last(&open)->prose);
        paint(&painter, mark->range.start, vector_last(&open)->prose);
        *vector_push(&open) = (struct stretch){mark->range.end, mark->sense.value};
    }
    for (; open.count; open.count--)
        paint(&painter, vector_last(&open)->end, vector_last(&open)->prose);
    vector_release(&open);
}
