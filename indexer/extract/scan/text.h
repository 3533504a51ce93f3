/* Places in a text. A function that takes no end relies on the NUL after it. Private to extract/.
 */
#ifndef SEXTANT_EXTRACT_SCAN_TEXT_H
#define SEXTANT_EXTRACT_SCAN_TEXT_H

#include "extract/scan/characters.h"
#include "util/lines.h"

static inline struct slice slice_between(const char *start, const char *end)
{
    return (struct slice){start, (size_t)(end - start)};
}

static inline const char *slice_end(struct slice text)
{
    return text.data + text.length;
}

/* NUL past the end. */
static inline char byte_at(struct slice text, size_t offset)
{
    return (char)(offset < text.length ? text.data[offset] : '\0');
}

static inline struct slice slice_from(struct slice text, size_t offset)
{
    return slice_between(text.data + offset, slice_end(text));
}

static inline bool has_at(struct slice text, size_t offset, const char *prefix)
{
    return slice_starts_with(slice_from(text, offset), slice_of(prefix));
}

static inline uint32_t offset_in(const struct analysis *analysis, const char *at)
{
    return (uint32_t)(at - analysis->text.data);
}

static inline const char *text_at(const struct analysis *analysis, uint32_t offset)
{
    return analysis->text.data + offset;
}

/* The first line end from `at` on, or the end of the text. */
static inline const char *find_line_end(const struct analysis *analysis, const char *at)
{
    return analysis->text.data + line_end_from(analysis->text, offset_in(analysis, at));
}

/* The ASCII letters, digits and underscores that start at `at`. */
static inline struct slice ascii_word_at(const char *at, const char *end)
{
    return slice_between(at, skip_ascii_word(at, end));
}

/* Past spaces and tabs. */
static inline const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* The width of the blanks at `line`. */
static inline uint32_t indentation_of(const char *line)
{
    enum { TAB_WIDTH = 8 };
    uint32_t width = 0;
    for (; *line == ' ' || *line == '\t'; line++)
        width = *line == ' ' ? width + 1 : (width / TAB_WIDTH + 1) * TAB_WIDTH;
    return width;
}

/* A backslash that ends its line counts as white space. */
static inline bool is_space_at(const char *at)
{
    return g_ascii_isspace(*at) || (*at == '\\' && is_line_end(at[1]));
}

static inline const char *skip_space(const char *at, const char *end)
{
    while (at < end && is_space_at(at))
        at++;
    return at;
}

/* `end` less the white space before it. */
static inline const char *trim_end(const char *start, const char *end)
{
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return end;
}

static inline struct slice trimmed(const char *start, const char *end)
{
    start = skip_space(start, end);
    return slice_between(start, trim_end(start, end));
}

#endif
