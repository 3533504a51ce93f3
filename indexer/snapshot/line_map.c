#include "snapshot/line_map.h"

#include "facts/facts.h"
#include "git/diff.h"
#include "util/lines.h"

/* Gives the text without those blanks, and appends where each of its lines was. */
static GString *strip(struct slice text, u32_vector *starts)
{
    GString *stripped = g_string_sized_new(text.length);
    for (size_t at = bom_length(text); at < text.length; at = next_line_from(text, at)) {
        size_t start = at, end = line_end_from(text, at);
        while (start < end && g_ascii_isspace(text.data[start]))
            start++;
        while (start < end && g_ascii_isspace(text.data[end - 1]))
            end--;
        *vector_push(starts) = (uint32_t)start;
        g_string_append_c(g_string_append_len(stripped, text.data + start, (gssize)(end - start)),
                          '\n');
    }
    return stripped;
}

line_map *line_map_between(struct slice old, struct slice new)
{
    g_autoptr(u32_vector) old_starts = u32_vector_new();
    g_autoptr(u32_vector) new_starts = u32_vector_new();
    g_autoptr(GString) before = strip(old, old_starts);
    g_autoptr(GString) after = strip(new, new_starts);
    g_autoptr(Diff) diff =
        diff_new(slice_of_string(before), slice_of_string(after), git_deadline(), NULL);
    line_map *map = line_map_new();
    for (uint32_t from = 0, to = 0, next = 0;
         diff && from < old_starts->count && to < new_starts->count;) {
        const struct hunk *hunk = next < diff->hunks->count ? &diff->hunks->items[next] : NULL;
        if (hunk && hunk->start[SIDE_OLD] == from) {
            from += hunk->count[SIDE_OLD];
            to += hunk->count[SIDE_NEW];
            next++;
        } else {
            *vector_push(map) =
                (struct moved_line){old_starts->items[from], new_starts->items[to++],
                                    (uint32_t)diff_line(diff, SIDE_OLD, from).length};
            from++;
        }
    }
    return map;
}

uint32_t line_map_carry(const line_map *map, uint32_t offset)
{
    size_t started = VECTOR_LOWER_BOUND(struct moved_line, map, old_start, offset + 1);
    const struct moved_line *line = started ? &map->items[started - 1] : NULL;
    return line && offset - line->old_start < line->length
               ? line->new_start + offset - line->old_start
               : NONE;
}
