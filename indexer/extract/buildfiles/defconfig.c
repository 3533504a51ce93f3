#include "extract/buildfiles/buildfiles.h"
#include "extract/scan/record.h"
#include "facts/kconfig.h"

static void read_line(struct analysis *analysis, const char *start, const char *end)
{
    start = skip_space(start, end);
    enum span_kind kind = *start == '#' ? SPAN_COMMENT : SPAN_STRING;
    struct slice name = option_setting_of(slice_between(start, end)).name;
    if (name.length) {
        if (start < name.data)
            record_span(analysis, start, name.data, kind);
        record_name(analysis, name, ROLE_REF, KIND_OPTION)->access = ACCESS_WRITE;
        start = slice_end(name) + (kind == SPAN_STRING);
    }
    if (start < end)
        record_span(analysis, start, end, kind);
}

void defconfig_scan(struct analysis *analysis)
{
    struct slice text = analysis->text;
    for (size_t at = bom_length(text); at < text.length; at = next_line_from(text, at))
        read_line(analysis, text.data + at, text.data + line_end_from(text, at));
}
