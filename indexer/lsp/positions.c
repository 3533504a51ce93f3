#include "lsp/positions.h"

#include "util/lines.h"
#include "util/utf16.h"

bool position_offset(const json_t *position, struct slice text, size_t *offset, GError **error)
{
    json_int_t line = -1, units = -1;
    if (json_unpack((json_t *)position, "{sIsI}", "line", &line, "character", &units) != 0 ||
        line < 0 || units < 0)
        return fail(error, ERROR_INVALID, "a position needs a line and a character, from 0");
    text = text.length ? text : slice_of(""); /* an empty source has no buffer */
    size_t start = bom_length(text);
    for (; line > 0 && start < text.length; line--)
        start = next_line_from(text, start);
    *offset =
        start + utf16_offset((struct slice){text.data + start, line_end_from(text, start) - start},
                             (size_t)units);
    return true;
}

static json_t *position_json(struct ruler *ruler, struct line line, uint32_t offset)
{
    offset = CLAMP(offset, line.offset, line.offset + line.text.length);
    if (line.number != ruler->line || offset < ruler->offset)
        *ruler = (struct ruler){ruler->source, line.number, line.offset, 0};
    ruler->units += (uint32_t)utf16_length(
        (struct slice){line.text.data + (ruler->offset - line.offset), offset - ruler->offset});
    ruler->offset = offset;
    return json_pack("{sisi}", "line", (int)MAX(line.number, 1) - 1, "character",
                     (int)ruler->units);
}

json_t *ruler_range(struct ruler *ruler, uint32_t start, uint32_t end)
{
    json_t *first = position_json(ruler, source_line_at(ruler->source, start), start);
    /* The end of a text is on no line, but its last byte is. */
    struct line last_line = source_line_at(ruler->source, end > start ? end - 1 : start);
    struct ruler further = *ruler;
    return json_pack("{soso}", "start", first, "end", position_json(&further, last_line, end));
}

json_t *ruler_hit(struct ruler *ruler, const struct hit *hit)
{
    return ruler_range(ruler, hit->offset, hit->offset + hit->length);
}

json_t *start_of_file_json(void)
{
    json_t *start = json_pack("{sisi}", "line", 0, "character", 0);
    return json_pack("{sOso}", "start", start, "end", start);
}
