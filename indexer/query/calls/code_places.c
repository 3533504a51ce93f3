#include "query/calls/code_places.h"

struct extent code_caller_at(struct source *source, uint32_t offset)
{
    struct extent macro = source_macro_at(source, offset);
    return macro.name.data ? macro : source_function_at(source, offset);
}

struct hit code_caller_definition(struct source *source, struct extent caller)
{
    struct slice headed = source_headed_name(source, caller);
    struct hit found = {.name = headed.length ? headed : caller.name,
                        .offset = caller.name_offset,
                        .length = (uint32_t)headed.length,
                        .role = ROLE_DEF,
                        .kind = caller.kind};
    g_autoptr(hit_vector) callables = hit_vector_new();
    source_hits_of(source, found.name, callables);
    for (size_t i = 0; i < callables->count; i++)
        if (callables->items[i].offset == found.offset)
            found = callables->items[i];
    hit_infer_head(&found);
    return found;
}

struct hit code_definition_near(struct source *source, struct slice name, uint32_t offset)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_outline(source, hits);
    struct hit nearest = {0};
    int64_t least = INT64_MAX;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        int64_t distance = ABS((int64_t)hit->offset - offset);
        if (distance > 0 && hit->role != ROLE_DEF)
            distance += UINT32_MAX;
        if (distance < least && slice_equal(hit->name, name)) {
            nearest = *hit;
            least = distance;
        }
    }
    return nearest;
}

bool code_assigns(struct source *source, const struct hit *hit)
{
    if (hit->kind != KIND_ENUMERATOR || hit->role != ROLE_DEF)
        return (hit->access & ACCESS_WRITE) || hit->initialised;
    struct line line = source_line_at(source, hit->offset);
    size_t next = hit->offset + hit->length - line.offset;
    while (next < line.text.length && g_ascii_isspace(line.text.data[next]))
        next++;
    return hit->initialised || (next < line.text.length && line.text.data[next] == '=');
}
