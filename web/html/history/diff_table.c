#include "web/html/history/diff_table.h"

#include "facts/facts.h"
#include "facts/name.h"
#include "web/html/gutter.h"
#include "web/http/html.h"

enum { CONTEXT_LINES = 5 };

/* On each side a line's index, or NONE. */
struct line_pair {
    uint32_t at[SIDE_COUNT];
};

static void write_number(const struct diff_table *table, enum side side, uint32_t index,
                         bool is_changed)
{
    GString *out = table->out;
    const char *url = table->sides[side].text_url;
    html_markup(out, "<td class=\"n\"");
    if (index != NONE && (side == SIDE_NEW || is_changed))
        g_string_append_printf(out, " id=\"%s%s%u\"", table->anchor, side == SIDE_OLD ? "o" : "",
                               index + 1);
    html_markup(out, ">");
    if (index != NONE && url)
        g_string_append_printf(out, "<a href=\"%s#%u\">%u</a>", url, index + 1, index + 1);
    else if (index != NONE)
        html_number(out, index + 1);
    html_markup(out, "</td>");
}

static void write_coverage(const struct diff_table *table, uint32_t index)
{
    if (!table->has_coverage)
        return;
    html_markup(table->out, "<td class=\"ran\">");
    if (index != NONE)
        gutter_write_runs(table->out, table->sides[SIDE_NEW].source, index + 1);
    html_markup(table->out, "</td>");
}

static bool is_inside_word(struct slice line, size_t at)
{
    return at > 0 && at < line.length && is_name_byte(line.data[at - 1]) &&
           is_name_byte(line.data[at]);
}

/* Marks what is left between the start and the end that both lines share, in whole words. */
static void write_marked(struct code_writer *writer, struct line whole, struct slice other)
{
    struct slice line = whole.text;
    size_t shortest = MIN(line.length, other.length), start = 0, shared_end = 0;
    while (start < shortest && line.data[start] == other.data[start])
        start++;
    while (is_inside_word(line, start) || is_inside_word(other, start))
        start--;
    while (start + shared_end < shortest &&
           line.data[line.length - 1 - shared_end] == other.data[other.length - 1 - shared_end])
        shared_end++;
    size_t end = line.length - shared_end;
    while (is_inside_word(line, end))
        end++;

    bool is_mostly_new = 3 * (end - start) > 2 * line.length;
    if (start == end || is_mostly_new) {
        code_writer_write(writer, whole, 0, line.length);
        return;
    }
    code_writer_write(writer, whole, 0, start);
    html_markup(writer->out, "<mark>");
    code_writer_write(writer, whole, start, end);
    html_markup(writer->out, "</mark>");
    code_writer_write(writer, whole, end, line.length);
}

static void write_text(struct diff_table *table, struct line_pair pair, enum side side,
                       bool is_changed)
{
    static const char *const changed[] = {"<td class=\"removed\">", "<td class=\"added\">"};
    struct code_writer *writer = &table->sides[side];
    if (pair.at[side] == NONE) {
        html_markup(writer->out, "<td class=\"absent\"></td>");
        return;
    }
    html_markup(writer->out, is_changed ? changed[side] : "<td>");
    struct slice text = diff_line(table->diff, side, pair.at[side]);
    struct line line = {pair.at[side] + 1, (uint32_t)(text.data - source_text(writer->source).data),
                        text};
    if (is_changed && pair.at[!side] != NONE)
        write_marked(writer, line, diff_line(table->diff, !side, pair.at[!side]));
    else
        code_writer_write(writer, line, 0, text.length);
    html_markup(writer->out, "</td>");
}

static void write_both_sides(struct diff_table *table, struct line_pair pair, bool is_changed)
{
    html_markup(table->out, "<tr>");
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        write_number(table, side, pair.at[side], is_changed);
        if (side == SIDE_NEW)
            write_coverage(table, pair.at[side]);
        write_text(table, pair, side, is_changed);
    }
    html_markup(table->out, "</tr>\n");
}

static void write_one_side(struct diff_table *table, struct line_pair pair, enum side side,
                           bool is_changed)
{
    html_markup(table->out, "<tr>");
    for (enum side column = SIDE_OLD; column < SIDE_COUNT; column++)
        write_number(table, column, is_changed && column != side ? NONE : pair.at[column],
                     is_changed);
    write_coverage(table, side == SIDE_NEW ? pair.at[side] : NONE);
    write_text(table, pair, side, is_changed);
    html_markup(table->out, "</tr>\n");
}

static struct line_pair pair_in(const struct hunk *hunk, uint32_t row)
{
    struct line_pair pair;
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
        pair.at[side] = row < hunk->count[side] ? hunk->start[side] + row : NONE;
    return pair;
}

static void write_hunk(struct diff_table *table, const struct hunk *hunk)
{
    if (table->format == DIFF_SIDE_BY_SIDE) {
        for (uint32_t row = 0; row < MAX(hunk->count[SIDE_OLD], hunk->count[SIDE_NEW]); row++)
            write_both_sides(table, pair_in(hunk, row), true);
        return;
    }
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        if (table->format == (side == SIDE_OLD ? DIFF_NEW : DIFF_OLD))
            continue;
        for (uint32_t row = 0; row < hunk->count[side]; row++)
            write_one_side(table, pair_in(hunk, row), side, true);
    }
}

/* Of `count` equal lines, shows the first `head` and the last `tail`. */
static void write_unchanged(struct diff_table *table, struct line_pair from, uint32_t count,
                            uint32_t head, uint32_t tail)
{
    for (uint32_t row = 0; row < count; row++) {
        if (row == head && count - head > (uint64_t)tail + 1) {
            g_string_append_printf(table->out, "<tr class=\"gap\"><td colspan=\"%d\">",
                                   3 + (table->format == DIFF_SIDE_BY_SIDE) + table->has_coverage);
            html_count(table->out, count - head - tail);
            html_markup(table->out, " unchanged lines</td></tr>\n");
            row = count - tail - 1;
            continue;
        }
        struct line_pair pair = {{from.at[SIDE_OLD] + row, from.at[SIDE_NEW] + row}};
        if (table->format == DIFF_SIDE_BY_SIDE)
            write_both_sides(table, pair, false);
        else
            write_one_side(table, pair, SIDE_NEW, false);
    }
}

static void write_table(struct diff_table *table)
{
    const struct diff *diff = table->diff;
    GString *out = table->out;
    g_string_append_printf(out,
                           "<table%s class=\"difftable\"><colgroup><col class=\"n\">%s<col "
                           "class=\"n\">%s<col></colgroup>\n",
                           *table->anchor ? "" : " id=\"difftable\"",
                           table->format == DIFF_SIDE_BY_SIDE ? "<col>" : "",
                           table->has_coverage ? "<col class=\"ran\">" : "");

    const struct hunk *all = &diff->compared;
    struct line_pair next = {{all->start[SIDE_OLD], all->start[SIDE_NEW]}};
    uint32_t head = table->is_whole ? NONE : 0;
    VECTOR_FOREACH (const struct hunk, hunk, diff->hunks) {
        write_unchanged(table, next, hunk->start[SIDE_OLD] - next.at[SIDE_OLD], head,
                        CONTEXT_LINES);
        write_hunk(table, hunk);
        for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
            next.at[side] = hunk->start[side] + hunk->count[side];
        head = table->is_whole ? NONE : CONTEXT_LINES;
    }
    write_unchanged(table, next, all->start[SIDE_OLD] + all->count[SIDE_OLD] - next.at[SIDE_OLD],
                    head, 0);
    html_markup(out, "</table>\n");
}

void diff_table_write(struct diff_table *table)
{
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
        code_writer_begin(&table->sides[side]);
    write_table(table);
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
        code_writer_end(&table->sides[side]);
}

static size_t count_lines(const struct diff *diff, enum side side)
{
    size_t count = 0;
    VECTOR_FOREACH (const struct hunk, hunk, diff->hunks)
        count += hunk->count[side];
    return count;
}

void diff_write_tally(GString *out, const struct diff *diff)
{
    html_markup(out, "<span class=\"tally\"><ins>+");
    html_count(out, count_lines(diff, SIDE_NEW));
    html_markup(out, "</ins> <del>−");
    html_count(out, count_lines(diff, SIDE_OLD));
    html_markup(out, "</del></span>");
}

size_t diff_size(const struct diff *diff)
{
    return count_lines(diff, SIDE_OLD) + count_lines(diff, SIDE_NEW);
}
