#include "measure/readers/format.h"

#include "measure/readers/perf_data.h"

const struct format perf_format = {"perf", perf_read, NULL};
static const struct format folded = {"folded", folded_read, NULL},
                           callgrind = {"callgrind", callgrind_read, NULL},
                           pprof = {"pprof", pprof_read, NULL},
                           cpuprofile = {"v8", cpuprofile_read, NULL},
                           lcov = {"lcov", NULL, lcov_read}, gcov = {"gcov", NULL, gcov_read},
                           llvm_cov = {"llvm-cov", NULL, llvm_cov_read};

/* Keys that only one of the JSON formats has. */
static const struct {
    const char *key;
    const struct format *format;
} json_formats[] = {
    {"\"callFrame\"", &cpuprofile}, {"\"gcc_version\"", &gcov},
    {"\"line_number\"", &gcov},     {"\"llvm.coverage", &llvm_cov},
    {"\"branches\":[[", &llvm_cov}, {"\"expansions\"", &llvm_cov},
    {"\"segments\"", &llvm_cov},    {"\"instantiations\"", &llvm_cov},
};

/* What users are likely to try, and how to turn it into what we read. */
static const struct {
    const char *magic, *advice;
} binary_formats[] = {
    {PERF_DATA_MAGIC,
     "this is perf's own recording; name its unpacked file, or import the output of 'perf script'"},
    {"adcg", "this is gcov's own data; import the output of 'gcov --json-format --stdout'"},
    {"\x81rforpl", "this is clang's raw data; import the output of 'llvm-cov export'"},
    {"\xfflprofi", "this is clang's own data; import the output of 'llvm-cov export'"},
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

static const struct format *format_of_json(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(json_formats); i++)
        if (strstr(text, json_formats[i].key))
            return json_formats[i].format;
    return NULL;
}

static const struct format *format_of_text(struct slice start)
{
    static const char blanks[] = " \t\r\n";
    g_autofree char *text = slice_dup(start);
    const char *brace = text + strspn(text, blanks);
    if (*brace == '{' && brace[1 + strspn(brace + 1, blanks)] == '"')
        return format_of_json(text);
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
        return &perf_format;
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
    const struct format *format = pprof_starts(start) ? &pprof : format_of_text(start);
    if (!format)
        input_refuse(input,
                     !input_line(input)
                         ? "the file is empty"
                         : "this is not an LCOV tracefile, the JSON of gcov or llvm-cov, or a "
                           "profile of perf, callgrind, pprof or V8, or folded stacks");
    return format;
}
