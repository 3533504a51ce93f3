#include "web/html/outline.h"

#include "web/http/html.h"

/* Past the first limit only functions are listed: a header of registers has 100,000 macros. */
enum { ENTRY_LIMIT = 2000, FUNCTION_LIMIT = 20000, NAME_BYTES = 200 };

static bool is_listed(const struct hit *hit)
{
    if (hit->kind == KIND_FUNCTION)
        return true;
    return hit->role == ROLE_DEF && hit->kind != KIND_UNKNOWN && hit->kind != KIND_ENUMERATOR &&
           hit->kind != KIND_MEMBER && hit->kind != KIND_ARGUMENT && hit->kind != KIND_LOCAL &&
           hit->kind != KIND_LABEL;
}

static void write_entry(GString *out, struct source *source, const struct hit *hit, bool is_off)
{
    struct extent extent = source_extent_of(source, hit);
    struct slice origin = hit->inferred ? source_inferred_from(source, hit) : slice_of("");
    html_markup(out, is_off ? "<a data-off" : "<a");
    if (hit->inferred) {
        html_markup(out, " class=\"inferred\" title=\"Inferred from ");
        html_attribute(out, origin);
        html_markup(out, "\"");
    }
    if (hit->kind == KIND_FUNCTION && hit->role == ROLE_DEF && extent.name.data) {
        g_string_append_printf(out, " data-first=\"%u\"",
                               source_line_at(source, extent.start).number);
        g_string_append_printf(out, " data-last=\"%u\"",
                               source_line_at(source, MAX(extent.end, 1) - 1).number);
    }
    g_string_append_printf(out, " data-kind=\"%s\" href=\"#%u\">", kind_name(hit->kind),
                           source_line_at(source, hit->offset).number);
    if (hit->qualifier.length > 0) {
        html_markup(out, "<span>");
        html_text(out, (struct slice){hit->qualifier.data, MIN(hit->qualifier.length, NAME_BYTES)});
        html_markup(out, "::</span>");
    }
    html_text(out, (struct slice){hit->name.data, MIN(hit->name.length, NAME_BYTES)});
    const char *parenthesis = origin.length ? memchr(origin.data, '(', origin.length) : NULL;
    if (parenthesis) {
        html_markup(out, "<small> from ");
        html_text(out, (struct slice){origin.data, (size_t)(parenthesis - origin.data)});
        html_markup(out, "</small>");
    }
    html_markup(out, "</a>\n");
}

struct outline {
    const struct target *target;
    bool is_all_off;
    guint written, left_out;
};

static void add_entry(GString *out, struct source *source, const struct hit *hit,
                      struct outline *outline)
{
    bool is_function = hit->kind == KIND_FUNCTION && hit->role == ROLE_DEF;
    if (outline->written >= (is_function ? FUNCTION_LIMIT : ENTRY_LIMIT)) {
        outline->left_out++;
        return;
    }
    if (outline->written++ == 0)
        html_markup(out, "<nav id=\"outline\" aria-label=\"Outline\">\n<h2>Outline</h2>\n<div>");
    else if (outline->written % 100 == 1)
        html_markup(out, "</div><div>");
    write_entry(out, source, hit,
                outline->is_all_off ||
                    (outline->target && target_excludes_arm(outline->target, source, hit->offset)));
}

void outline_write(GString *out, const struct request *request, const struct target *target)
{
    struct source *source = request->source;
    g_autoptr(hit_vector) hits = hit_vector_new();
    struct outline outline = {target,
                              .is_all_off = target && target_excludes_file(target, request->path)};
    for (struct hit_range range = source_ranges(source); hit_range_next(&range);) {
        source_outline_in(source, &range, hits);
        for (size_t i = 0; i < hits->count; i++)
            if (is_listed(&hits->items[i]))
                add_entry(out, source, &hits->items[i], &outline);
    }
    if (outline.written == 0)
        return;
    html_markup(out, "</div>");
    if (outline.left_out > 0) {
        html_markup(out, "<p class=\"hint\">and ");
        html_count(out, outline.left_out);
        html_markup(out, " more</p>");
    }
    html_markup(out, "</nav>\n");
}
