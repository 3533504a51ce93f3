#include "query/symbols/occurrence_json.h"

#include "measure/measures.h"
#include "preproc/conditions.h"
#include "preproc/included_if.h"
#include "query/symbols/definition_lines.h"
#include "resolve/resolve.h"
#include "snapshot/line_window.h"

enum { TEXT_LIMIT = 1000 };

json_t *text_json(struct slice text)
{
    if (!text.data)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    return json_string_nocheck(valid);
}

json_t *string_json(const char *text)
{
    return text ? text_json(slice_of(text)) : json_null();
}

void path_json_set(json_t *object, const char *path)
{
    json_object_set_new(object, "path", string_json(path));
    if (!g_utf8_validate(path, -1, NULL)) {
        g_autofree char *bytes = g_base64_encode((const guchar *)path, strlen(path));
        json_object_set_new(object, "path_bytes", json_string(bytes));
    }
}

json_t *conditions_json(struct source *source, uint32_t offset)
{
    json_t *array = json_array();
    g_auto(GStrv) conditions = source_conditions(source, offset);
    for (char **condition = conditions; *condition; condition++)
        json_array_append_new(array, text_json(slice_of(*condition)));
    return array;
}

json_t *access_json(unsigned access)
{
    json_t *array = json_array();
    for (unsigned bit = 0; bit < ACCESS_COUNT; bit++)
        if (access & BIT(bit))
            json_array_append_new(array, json_string(access_name(BIT(bit))));
    return array;
}

static json_t *qualified_scope_json(struct source *source, uint32_t offset)
{
    g_autoptr(GString) scope = g_string_new(NULL);
    source_qualified_scope(source, offset, scope);
    return scope->len ? string_json(scope->str) : json_null();
}

static void set_text(json_t *object, struct line line, const struct hit *hit)
{
    struct line_window window = line_window_around(line, hit, TEXT_LIMIT);
    struct slice text = {line.text.data + window.start, window.end - window.start};
    json_object_set_new(object, "text", text_json(text));
    if (text.length < line.text.length)
        json_object_set_new(object, "text_column", json_integer((json_int_t)window.start + 1));
}

static json_t *hits_json(int64_t hits)
{
    return hits < 0 ? json_null() : json_integer(hits);
}

static void set_measures(json_t *object, struct source *source, uint32_t line,
                         const struct hit *hit)
{
    json_object_set_new(object, "line_hits", hits_json(source_line_coverage(source, line).hits));
    json_object_set_new(object, "function_hits",
                        hits_json(source_function_hits(source, hit->offset)));
    struct edge_share edge = source_edge_share(source, hit);
    if (edge.cost) {
        json_object_set_new(object, "edge_cost", json_integer((json_int_t)edge.cost));
        json_object_set_new(object, "edge_share",
                            json_real((double)edge.cost / (double)edge.callee_total));
    }
}

json_t *line_json(const char *path, struct line line, const struct hit *hit)
{
    json_t *object = json_object();
    path_json_set(object, path);
    json_object_set_new(object, "line", line.number ? json_integer(line.number) : json_null());
    if (line.number == 0) {
        json_object_set_new(object, "text", json_null());
        return object;
    }
    if (hit)
        json_object_set_new(object, "column", json_integer(hit->offset - line.offset + 1));
    else
        json_object_set_new(object, "context", json_true());
    set_text(object, line, hit);
    return object;
}

json_t *occurrence_json(struct source *source, const char *path, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    const char *kind = kind_name(hit->kind);
    json_t *object = json_object();
    json_object_set_new(object, "name", text_json(hit->name));
    path_json_set(object, path);
    json_object_set_new(object, "line", json_integer(line.number));
    json_object_set_new(object, "column", json_integer(hit->offset - line.offset + 1));
    if (hit->role != ROLE_REF)
        json_object_set_new(object, "end_line", json_integer(definition_last_line(source, hit)));
    json_object_set_new(object, "role", json_string(role_name(hit->role)));
    json_object_set_new(object, "kind", kind ? json_string(kind) : json_null());
    json_object_set_new(object, "scope", text_json(source_function_at(source, hit->offset).name));
    json_object_set_new(object, "qualified_scope", qualified_scope_json(source, hit->offset));
    json_object_set_new(object, "macro", text_json(source_macro_at(source, hit->offset).name));
    json_object_set_new(object, "conditions", conditions_json(source, hit->offset));
    json_object_set_new(object, "access", access_json(resolve_access(source, hit)));
    struct resolution resolution = resolve_hit(source, hit);
    json_object_set_new(object, "precise", json_boolean(hit->entity));
    bool is_resolved = !hit->is_unsure && resolution.is_sure;
    json_object_set_new(object, "resolved", json_boolean(is_resolved));
    json_object_set_new(object, "qualified_name",
                        string_json(is_resolved ? resolution.qualified_name : NULL));
    if (hit->inferred) {
        json_object_set_new(object, "inferred", json_true());
        json_object_set_new(object, "inferred_from", text_json(source_inferred_from(source, hit)));
    }
    const char *included_if = source_included_if(source, hit);
    if (*included_if)
        json_object_set_new(object, "included_if", string_json(included_if));
    set_measures(object, source, line.number, hit);
    set_text(object, line, hit);
    return object;
}
