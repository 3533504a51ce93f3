#include "cli/compat/tag_lines.h"

#include "util/vector.h"

enum { PATTERN_BYTES_MAX = 96 };

/* A search for the line, which outlasts edits above it. It stops before anything that an editor
 * may have converted. */
static void append_address(GString *out, struct line line)
{
    const char *start = line.text.data, *end;
    g_utf8_validate_len(start, MIN(line.text.length, PATTERN_BYTES_MAX), &end);
    for (const char *at = start; at < end; at++)
        if (g_ascii_iscntrl(*at) && *at != '\t')
            end = at;
    bool is_whole = end == start + line.text.length;
    while (!is_whole && end > start && end[-1] == '$')
        end--;
    if (end == start) {
        g_string_append_printf(out, "%u", line.number);
        return;
    }
    g_string_append(out, "/^");
    for (const char *at = start; at < end; at++) {
        if (*at == '/' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append(out, is_whole ? "$/" : "/");
}

/* Plugins know the letters of ctags for C. */
static void append_kind(GString *out, enum kind kind)
{
    static const char letters[KIND_COUNT] = {
        [KIND_FUNCTION] = 'f',  [KIND_MACRO] = 'd',      [KIND_CLASS] = 'c',
        [KIND_STRUCT] = 's',    [KIND_UNION] = 'u',      [KIND_ENUM] = 'g',
        [KIND_TYPEDEF] = 't',   [KIND_ENUMERATOR] = 'e', [KIND_MEMBER] = 'm',
        [KIND_NAMESPACE] = 'n', [KIND_VARIABLE] = 'v',
    };
    if (letters[kind])
        g_string_append_c(g_string_append_c(out, '\t'), letters[kind]);
    else if (kind != KIND_UNKNOWN)
        g_string_append_printf(out, "\tkind:%s", kind_name(kind));
}

static bool fits_a_field(struct slice text)
{
    for (size_t i = 0; i < text.length; i++)
        if (g_ascii_iscntrl(text.data[i]) || text.data[i] == '\\')
            return false;
    return true;
}

void tag_lines_append(GString *out, struct source *source, const char *path, hit_vector *hits)
{
    g_autoptr(GString) qualified = g_string_new(NULL);
    VECTOR(struct extent) around = {0};
    source_outline(source, hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (hit->role != ROLE_DEF || !fits_a_field(hit->name))
            continue;
        struct line line = source_line_at(source, hit->offset);
        append_slice(out, hit->name);
        g_string_append_c(g_string_append(g_string_append_c(out, '\t'), path), '\t');
        append_address(out, line);
        g_string_append(out, ";\"");
        append_kind(out, hit->kind);
        g_string_append_printf(out, "\tline:%u", line.number);

        while (around.count && vector_last(&around)->end <= hit->offset)
            around.count--;
        source_qualified_name(source, hit, qualified);
        g_string_truncate(qualified,
                          qualified->len - MIN(qualified->len, hit->name.length + strlen("::")));
        /* What a qualifier names is not known, but it is mostly a class. */
        enum kind container =
            around.count && !hit->qualifier.length ? vector_last(&around)->kind : KIND_CLASS;
        if (qualified->len && fits_a_field(slice_of(qualified->str)))
            g_string_append_printf(out, "\t%s:%s", kind_name(container), qualified->str);
        g_string_append_c(out, '\n');
        struct extent extent = source_extent_of(source, hit);
        if (extent.name.data)
            *vector_push(&around) = extent;
    }
    vector_release(&around);
}
