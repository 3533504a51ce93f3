#include "cli/compat/lsp/positions.h"

#include "base/lines.h"

/* Moves `*at` past one character, and gives its number of units. */
static unsigned step(const char **at, const char *end)
{
    gunichar character = g_utf8_get_char_validated(*at, end - *at);
    bool is_valid = g_unichar_validate(character);
    *at = is_valid ? g_utf8_next_char(*at) : *at + 1;
    return is_valid && character > G_MAXUINT16 ? 2 : 1;
}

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
    const char *at = text.data + start, *end = text.data + line_end_from(text, start);
    while (units > 0 && at < end)
        units -= step(&at, end);
    *offset = (size_t)(at - text.data);
    return true;
}

static json_t *position_json(struct ruler *ruler, struct line line, uint32_t offset)
{
    offset = CLAMP(offset, line.offset, line.offset + line.text.length);
    if (line.number != ruler->line || offset < ruler->offset)
        *ruler = (struct ruler){ruler->source, line.number, line.offset, 0};
    const char *at = line.text.data + (ruler->offset - line.offset);
    while (at < line.text.data + (offset - line.offset))
        ruler->units += step(&at, line.text.data + line.text.length);
    ruler->offset = line.offset + (uint32_t)(at - line.text.data);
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
