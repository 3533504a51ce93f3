#include "facts/kconfig.h"

#include "util/lines.h"

enum { JUDGED_BYTES = 4096 };

static struct slice after(struct slice text, size_t count)
{
    return (struct slice){text.data + count, text.length - count};
}

static struct slice stripped(struct slice text)
{
    text = slice_skip_space(text);
    while (text.length && g_ascii_isspace(text.data[text.length - 1]))
        text.length--;
    return text;
}

struct slice option_at(struct slice text)
{
    size_t length = 0;
    if (slice_starts_with(text, slice_of(OPTION_PREFIX)))
        while (length < text.length &&
               (g_ascii_isalnum(text.data[length]) || text.data[length] == '_'))
            length++;
    return (struct slice){text.data, length > strlen(OPTION_PREFIX) ? length : 0};
}

struct slice option_of_reference(struct slice text)
{
    if (!slice_starts_with(text, slice_of("$(")) && !slice_starts_with(text, slice_of("${")))
        return slice_of("");
    struct slice option = option_at(after(text, 2));
    return option.length + strlen("$()") == text.length ? option : slice_of("");
}

struct option_setting option_setting_of(struct slice line)
{
    line = stripped(line);
    bool is_comment = slice_starts_with(line, slice_of("#"));
    line = is_comment ? stripped(after(line, 1)) : line;
    struct slice name = option_at(line), rest = after(line, name.length);
    if (is_comment && slice_starts_with(rest, slice_of(" is not set")))
        return (struct option_setting){name, slice_of("n")};
    if (!is_comment && slice_starts_with(rest, slice_of("=")))
        return (struct option_setting){name, after(rest, 1)};
    return (struct option_setting){slice_of(""), slice_of("")};
}

bool starts_with_option_settings(struct slice text)
{
    bool has_setting = false;
    for (size_t at = bom_length(text); at < MIN(text.length, JUDGED_BYTES);
         at = next_line_from(text, at)) {
        struct slice line = stripped((struct slice){text.data + at, line_end_from(text, at) - at});
        if (option_setting_of(line).name.length)
            has_setting = true;
        else if (line.length && *line.data != '#')
            return false;
    }
    return has_setting;
}
