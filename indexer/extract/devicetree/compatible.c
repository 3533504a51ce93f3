#include "extract/devicetree/devicetree.h"
#include "extract/scan/record.h"

enum { COMPATIBLE_BYTES_MAX = 128, LOOK_BACK_BYTES = 2048 };

bool compatible_is_valid(struct slice text)
{
    if (!text.length || text.length > COMPATIBLE_BYTES_MAX || !g_ascii_isalnum(*text.data))
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isalnum(text.data[i]) && (!text.data[i] || !strchr(",-_.+/", text.data[i])))
            return false;
    return true;
}

void compatible_record(struct analysis *analysis, struct slice text, enum role role)
{
    char quoted[COMPATIBLE_BYTES_MAX + sizeof "\"\""];
    struct slice name = text;
    if (skip_ascii_word(text.data, slice_end(text)) == slice_end(text)) {
        g_snprintf(quoted, sizeof quoted, "\"%.*s\"", (int)text.length, text.data);
        name = slice_of(quoted);
    }
    record_name_as(analysis, text, name, role, KIND_COMPATIBLE);
}

/* The word that ends at `end`, but for white space. */
static struct slice word_before(const char *limit, const char *end)
{
    const char *start = end = trim_end(limit, end);
    while (start > limit && (is_ascii_letter(start[-1]) || is_digit(start[-1])))
        start--;
    return slice_between(start, end);
}

static bool holds(struct slice text, const char *part)
{
    return memmem(text.data, text.length, part, strlen(part)) != NULL;
}

/* The role of a string by what stands before it, or ROLE_COUNT for any other string:
 *
 *     .compatible = "acme,uart"                      defines it
 *     TIMER_OF_DECLARE(name, "acme,timer", start)    defines it, as any ..._DECLARE macro does
 *     board_compat[] = { "acme,board" }              defines it
 *     of_device_is_compatible(node, "acme,uart")     refers to it */
static enum role role_of_string(const char *limit, struct slice string)
{
    const char *at = trim_end(limit, string.data - 1);
    if (at > limit && at[-1] == '=') {
        struct slice member = word_before(limit, at - 1);
        return slice_equal(member, slice_of("compatible")) && member.data > limit &&
                       member.data[-1] == '.'
                   ? ROLE_DEF
                   : ROLE_COUNT;
    }
    /* Most strings end here: looking back from each would slow the tables of names. */
    bool has_vendor = holds(string, ",");
    if (!has_vendor && string.data[string.length + 1] != ')')
        return ROLE_COUNT;
    size_t depth = 0;
    for (; at > limit && at[-1] != ';' && at[-1] != '{' && at[-1] != '}'; at--) {
        depth += at[-1] == ')';
        if (at[-1] != '(' || depth-- > 0)
            continue;
        struct slice callee = word_before(limit, at - 1);
        if (holds(callee, "_compatible"))
            return ROLE_REF;
        return has_vendor && holds(callee, "_DECLARE") ? ROLE_DEF : ROLE_COUNT;
    }
    if (!has_vendor || at == limit || at[-1] != '{')
        return ROLE_COUNT;
    const char *head = at = trim_end(limit, at - 1);
    while (head > limit && !is_line_end(head[-1]))
        head--;
    struct slice line = slice_between(head, at);
    return holds(line, "compat") && holds(line, "[]") ? ROLE_DEF : ROLE_COUNT;
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t left = ((const struct occurrence *)a)->offset;
    uint32_t right = ((const struct occurrence *)b)->offset;
    return (left > right) - (left < right);
}

void compatible_add_in_c(struct analysis *analysis)
{
    const char *text = analysis->text.data;
    size_t names = analysis->occurrences.count;
    VECTOR_FOREACH (const struct span, span, &analysis->spans) {
        const char *quote = text + span->start, *last = text + span->end - 1;
        if (span->kind != SPAN_STRING || *quote != '"' || last == quote || *last != '"')
            continue;
        struct slice string = slice_between(quote + 1, last);
        if (!compatible_is_valid(string))
            continue;
        enum role role = role_of_string(quote - MIN(span->start, LOOK_BACK_BYTES), string);
        if (role != ROLE_COUNT)
            compatible_record(analysis, string, role);
    }
    if (analysis->occurrences.count > names)
        vector_sort(&analysis->occurrences, compare_offsets);
}
