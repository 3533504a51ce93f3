#include "cli/output/terminal_row.h"

#include "measure/imports.h"
#include "measure/measures.h"
#include "preproc/conditions.h"
#include "preproc/included_if.h"
#include "snapshot/line_window.h"

enum { SHOWN_BYTES = 200 };

static void append_part(struct output *output, enum style style, struct line line, size_t start,
                        size_t end)
{
    output_append(output, style, (struct slice){line.text.data + start, end - start});
}

static void append_text(struct output *output, struct line line, const struct hit *hits,
                        size_t count)
{
    struct line_window window = line_window_around(line, count ? hits : NULL, SHOWN_BYTES);
    size_t done = window.start;
    while (done < window.end && g_ascii_isspace(line.text.data[done]))
        done++;
    if (window.start > 0)
        g_string_append(output->text, "...");

    for (size_t i = 0; i < count; i++) {
        size_t start = hits[i].offset - line.offset;
        if (start < done || start >= window.end)
            continue;
        append_part(output, STYLE_PLAIN, line, done, start);
        done = MIN(start + hits[i].length, window.end);
        append_part(output, STYLE_MATCH, line, start, done);
    }
    append_part(output, STYLE_PLAIN, line, done, window.end);
    if (window.end < line.text.length)
        g_string_append(output->text, "...");
}

static void note_kinds(GString *note, const struct hit *hits, size_t count)
{
    unsigned noted[ROLE_COUNT] = {0};
    for (const struct hit *hit = hits; hit < hits + count; hit++) {
        if (hit->role == ROLE_REF || hit->kind == KIND_UNKNOWN || noted[hit->role] & BIT(hit->kind))
            continue;
        noted[hit->role] |= BIT(hit->kind);
        g_string_append_printf(note, "%s%s%s", note->len ? ", " : "", kind_name(hit->kind),
                               hit->role == ROLE_DECL ? " declaration" : "");
    }
}

static bool encloses(struct extent extent, const struct hit *hit)
{
    return extent.name.data && extent.name_offset != hit->offset;
}

static void note_place(GString *note, struct source *source, const struct hit *hit)
{
    struct extent extent = source_macro_at(source, hit->offset);
    bool in_macro = encloses(extent, hit);
    if (!in_macro)
        extent = source_function_at(source, hit->offset);
    if (!encloses(extent, hit))
        return;

    g_string_append_printf(note, "%sin %s", note->len ? " " : "", in_macro ? "macro " : "");
    append_slice(note, extent.name);
    if (!in_macro && !g_str_has_suffix(note->str, ")")) /* TEST(A,B) has its own */
        g_string_append(note, "()");
}

static void note_measures(GString *note, struct source *source, uint32_t line,
                          const struct hit *hit)
{
    int64_t runs = source_line_coverage(source, line).hits;
    if (runs == 0)
        g_string_append_printf(note, "%snever run", note->len ? "; " : "");
    else if (runs > 0)
        g_string_append_printf(note, "%srun %" G_GINT64_FORMAT "x", note->len ? "; " : "", runs);
    struct edge_share edge = source_edge_share(source, hit);
    if (edge.cost)
        g_string_append_printf(note, "%s%s of its cost", note->len ? "; " : "",
                               percentage_of(edge.cost, edge.callee_total).text);
}

static void note_condition(GString *note, const char *lead, const char *condition)
{
    size_t length = strnlen(condition, SHOWN_BYTES);
    g_string_append_printf(note, "%s%s %.*s%s", note->len ? " " : "", lead, (int)length, condition,
                           condition[length] ? "..." : "");
}

static void note_conditions(GString *note, struct source *source, const struct hit *hit)
{
    g_auto(GStrv) conditions = source_conditions(source, hit->offset);
    for (char **condition = conditions; *condition; condition++)
        note_condition(note, "#if", *condition);
    const char *included_if = source_included_if(source, hit);
    if (*included_if)
        note_condition(g_string_append(note, note->len ? ";" : ""), "included if", included_if);
}

void terminal_row_join_notes(GString *out, const struct hit *hits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (hits[i].note && (i == 0 || g_strcmp0(hits[i].note, hits[i - 1].note) != 0))
            g_string_append_printf(out, "%s%s", out->len ? ", " : "", hits[i].note);
}

void terminal_row_end(struct output *output, struct source *source, struct line line,
                      const struct hit *hits, size_t count)
{
    g_autoptr(GString) note = g_string_new(NULL);
    note_kinds(note, hits, count);
    bool is_unsure = count > 0;
    for (size_t i = 0; i < count; i++)
        is_unsure &= hits[i].is_unsure;
    if (is_unsure)
        g_string_prepend(note, note->len ? "unsure, " : "unsure");
    for (const struct hit *hit = hits; hit < hits + count; hit++) {
        if (!hit->inferred)
            continue;
        struct slice from = source_inferred_from(source, hit);
        append_slice(g_string_append(note, " inferred from "), from);
        break;
    }
    terminal_row_join_notes(note, hits, count);
    if (count)
        note_place(note, source, &hits[count - 1]);
    if (count)
        note_measures(note, source, line.number, &hits[count - 1]);
    if (count)
        note_conditions(note, source, &hits[count - 1]);
    if (note->len > 0) {
        g_string_append_c(g_string_prepend(note, "  ["), ']');
        output_append(output, STYLE_NOTE, slice_of(note->str));
    }
    g_string_append_c(output->text, '\n');
}

void terminal_row_append(struct output *output, struct source *source, struct line line,
                         const struct hit *hits, size_t count)
{
    g_autofree char *number = g_strdup_printf("%*u", output->is_compact ? 0 : 6, line.number);
    output_append(output, STYLE_LINE_NUMBER, slice_of(number));
    g_string_append(output->text, !output->is_compact ? "  " : count ? ": " : "- ");
    append_text(output, line, hits, count);
    terminal_row_end(output, source, line, hits, count);
}
