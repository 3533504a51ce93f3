#include "measure/readers/format.h"

static const struct format lcov = {"lcov", NULL}, perf = {"perf", perf_read},
                           folded = {"folded", folded_read},
                           callgrind = {"callgrind", callgrind_read};

/* What users are likely to try, and how to turn it into what we read. */
static const struct {
    const char *magic, *advice;
} binary_formats[] = {
    {"PERFILE2", "this is perf's own recording; import the output of 'perf script'"},
    {"adcg", "this is gcov's own data; import the output of 'lcov --capture'"},
    {"\x81rforpl", "this is clang's raw data; import the output of 'llvm-cov export -format=lcov'"},
    {"\xfflprofi", "this is clang's own data; import the output of 'llvm-cov export -format=lcov'"},
    {"\xff\xfe", "this file is UTF-16; save it as UTF-8"},
    {"\xfe\xff", "this file is UTF-16; save it as UTF-8"},
};

static const struct format *format_of_keyword(const char *line)
{
    if (g_str_has_prefix(line, "TN:") || g_str_has_prefix(line, "SF:"))
        return &lcov;
    bool is_callgrind =
        g_str_has_prefix(line, "events:") || g_str_has_prefix(line, "# callgrind format");
    return is_callgrind ? &callgrind : NULL;
}

static const struct format *format_of_text(struct slice start)
{
    g_autofree char *text = slice_dup(start);
    const char *first = NULL, *second = NULL;
    bool is_cut = false;
    for (char *rest = text, *line; (line = strsep(&rest, "\r\n"));) {
        const char *word = line + strspn(g_strchomp(line), " \t");
        const struct format *format = format_of_keyword(word);
        if (format)
            return format;
        if (second || !*word || *word == '#')
            continue;
        is_cut |= !first && !rest;
        *(first ? &second : &first) = line;
    }
    if (first && perf_starts_with(first, second))
        return &perf;
    return first && (folded_is_stack(first) || (is_cut && strchr(first, ';'))) ? &folded : NULL;
}

const struct format *format_recognise(struct input *input)
{
    struct slice start = input_peek(input);
    for (size_t i = 0; i < G_N_ELEMENTS(binary_formats); i++) {
        if (slice_starts_with(start, slice_of(binary_formats[i].magic))) {
            input_refuse(input, "%s", binary_formats[i].advice);
            return NULL;
        }
    }
    const struct format *format = format_of_text(start);
    if (!format)
        input_refuse(input, input_line(input)
                                ? "this is not an LCOV tracefile, the output of 'perf "
                                  "script', folded stacks or a callgrind file"
                                : "the file is empty");
    return format;
}
