#include "web/html/history/diff_table.h"

#include "facts/facts.h"
#include "facts/name.h"
#include "web/http/html.h"

enum { CONTEXT_LINES = 5 };

struct table {
    GString *out;
    const struct diff *diff;
    enum diff_format format;
};

/* On each side a line's index, or NONE. */
struct line_pair {
    uint32_t at[SIDE_COUNT];
};

static void write_number(GString *out, uint32_t index)
{
    html_markup(out, "<td class=\"n\">");
    if (index != NONE)
        html_number(out, index + 1);
    html_markup(out, "</td>");
}

static bool is_inside_word(struct slice line, size_t at)
{
    return at > 0 && at < line.length && is_name_byte(line.data[at - 1]) &&
           is_name_byte(line.data[at]);
}

/* Marks what is left between the start and the end that both lines share, in whole words. */
static void write_marked(GString *out, struct slice line, struct slice other)
{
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
        html_text(out, line);
        return;
    }
    html_text(out, (struct slice){line.data, start});
    html_markup(out, "<mark>");
    html_text(out, (struct slice){line.data + start, end - start});
    html_markup(out, "</mark>");
    html_text(out, (struct slice){line.data + end, line.length - end});
}

static void write_text(const struct table *table, struct line_pair pair, enum side side,
                       bool is_changed)
{
    static const char *const changed[] = {"<td class=\"removed\">", "<td class=\"added\">"};
    if (pair.at[side] == NONE) {
        html_markup(table->out, "<td class=\"absent\"></td>");
        return;
    }
    html_markup(table->out, is_changed ? changed[side] : "<td>");
    struct slice line = diff_line(table->diff, side, pair.at[side]);
    if (is_changed && pair.at[!side] != NONE)
        write_marked(table->out, line, diff_line(table->diff, !side, pair.at[!side]));
    else
        html_text(table->out, line);
    html_markup(table->out, "</td>");
}

static void write_both_sides(const struct table *table, struct line_pair pair, bool is_changed)
{
    html_markup(table->out, "<tr>");
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        write_number(table->out, pair.at[side]);
        write_text(table, pair, side, is_changed);
    }
    html_markup(table->out, "</tr>\n");
}

static void write_one_side(const struct table *table, struct line_pair pair, enum side side,
                           bool is_changed)
{
    html_markup(table->out, "<tr>");
    for (enum side column = SIDE_OLD; column < SIDE_COUNT; column++)
        write_number(table->out, is_changed && column != side ? NONE : pair.at[column]);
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

static void write_hunk(const struct table *table, const struct hunk *hunk)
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
static void write_unchanged(const struct table *table, struct line_pair from, uint32_t count,
                            uint32_t head, uint32_t tail)
{
    for (uint32_t row = 0; row < count; row++) {
        if (row == head && count - head > (uint64_t)tail + 1) {
            g_string_append_printf(table->out, "<tr class=\"gap\"><td colspan=\"%d\">",
                                   table->format == DIFF_SIDE_BY_SIDE ? 4 : 3);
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

void diff_table_write(GString *out, const struct diff *diff, enum diff_format format, bool is_whole)
{
    struct table table = {out, diff, format};
    html_markup(out, "<table id=\"difftable\"><colgroup><col class=\"n\">");
    html_markup(out, format == DIFF_SIDE_BY_SIDE ? "<col><col class=\"n\">" : "<col class=\"n\">");
    html_markup(out, "<col></colgroup>\n");

    struct line_pair next = {{0, 0}};
    uint32_t head = is_whole ? NONE : 0;
    VECTOR_FOREACH (const struct hunk, hunk, diff->hunks) {
        write_unchanged(&table, next, hunk->start[SIDE_OLD] - next.at[SIDE_OLD], head,
                        CONTEXT_LINES);
        write_hunk(&table, hunk);
        for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
            next.at[side] = hunk->start[side] + hunk->count[side];
        head = is_whole ? NONE : CONTEXT_LINES;
    }
    write_unchanged(&table, next, diff->lines[SIDE_OLD]->count - next.at[SIDE_OLD], head, 0);
    html_markup(out, "</table>\n");
}
