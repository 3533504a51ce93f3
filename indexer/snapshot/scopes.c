/* What lies around a place in a source: functions, types, namespaces and macros. */
#include "facts/name.h"
#include "facts/typed_name.h"
#include "snapshot/source_parts.h"

/* Every occurrence in a scope repeats its name, so a long one would make answers quadratic. */
enum { NAME_BYTES_MAX = 1000 };

static struct slice name_of(struct source *source, const struct stored_region *region)
{
    struct stored_region cut = *region;
    cut.name.length = MIN(cut.name.length, NAME_BYTES_MAX);
    return analysis_record_region_name(&source->analysis, &cut);
}

static const struct stored_region *region_at(const struct source *source, uint32_t index)
{
    return index == NONE ? NULL : &source->analysis.regions.items[index];
}

/* The index of the last region that starts at or before `offset`, or NONE. */
static uint32_t last_started(struct source *source, uint32_t offset)
{
    analysis_record_read_regions(&source->analysis);
    return (uint32_t)VECTOR_LOWER_BOUND(struct stored_region, &source->analysis.regions, start,
                                        (uint64_t)offset + 1) -
           1;
}

/* The innermost region around `offset` whose kind is in the set `kinds`, or NULL. */
static const struct stored_region *innermost(struct source *source, uint32_t offset, unsigned kinds)
{
    const struct stored_region *region = region_at(source, last_started(source, offset));
    while (region && (offset >= region->end || !(BIT(region->kind) & kinds)))
        region = region_at(source, region->outer);
    return region;
}

static struct extent extent_of(struct source *source, const struct stored_region *region)
{
    if (!region)
        return (struct extent){0};
    return (struct extent){name_of(source, region), region->kind, region->name_offset,
                           region->start, region->end};
}

struct extent source_function_at(struct source *source, uint32_t offset)
{
    return extent_of(source, innermost(source, offset, BIT(KIND_FUNCTION)));
}

struct extent source_macro_at(struct source *source, uint32_t offset)
{
    return extent_of(source, innermost(source, offset, BIT(KIND_MACRO)));
}

uint32_t source_region_at(struct source *source, uint32_t offset, unsigned kinds)
{
    const struct stored_region *region = innermost(source, offset, kinds);
    return region ? (uint32_t)(region - source->analysis.regions.items) : NONE;
}

struct numbered_extent source_region(struct source *source, uint32_t number)
{
    const struct stored_region *region = region_at(source, number);
    return (struct numbered_extent){extent_of(source, region), region->qualifier, region->parent};
}

bool source_is_inline_namespace(struct source *source, uint32_t number)
{
    enum { HEAD_BYTES = 24 };
    const struct stored_region *region = region_at(source, number);
    if (region->kind != KIND_NAMESPACE)
        return false;
    uint32_t length = MIN(region->name_offset, HEAD_BYTES);
    struct slice head = source_range(source, region->name_offset - length, length);
    const char *word = g_strstr_len(head.data, (gssize)head.length, "inline ");
    return word && !memchr(word, '{', (size_t)(head.data + head.length - word));
}

struct slice source_headed_name(struct source *source, struct extent function)
{
    if (!function.name.length || function.name.data[function.name.length - 1] != ')')
        return slice_of("");
    struct line line = source_line_at(source, function.name_offset);
    size_t column = MIN(function.name_offset - line.offset, line.text.length);
    struct slice name = {line.text.data + column, 0};
    while (column + name.length < line.text.length && is_name_byte(name.data[name.length]))
        name.length++;
    /* Where the head has no such name, and in operator(), the extent's own name stands there. */
    bool is_own = slice_starts_with(function.name, name) && function.name.length > name.length &&
                  function.name.data[name.length] == '(';
    return is_own ? slice_of("") : name;
}

struct slice source_inferred_from(struct source *source, const struct hit *definition)
{
    return definition->made_by ? slice_of(definition->made_by)
                               : source_function_at(source, definition->offset).name;
}

/* The region that `hit` names, or NULL. */
static const struct stored_region *own_region(struct source *source, const struct hit *hit)
{
    uint32_t inside = hit->kind == KIND_MACRO ? hit->offset + hit->length : hit->offset;
    enum kind kind = hit->kind == KIND_RULE ? KIND_FUNCTION : hit->kind;
    const struct stored_region *region = innermost(source, inside, BIT(kind));
    return region && region->name_offset == hit->offset ? region : NULL;
}

struct extent source_extent_of(struct source *source, const struct hit *definition)
{
    return extent_of(source, own_region(source, definition));
}

/* The region that a definition or declaration is a member of, or NULL. */
static const struct stored_region *container_of(struct source *source, const struct hit *hit)
{
    if (hit->kind == KIND_MACRO)
        return NULL;
    const struct stored_region *own = own_region(source, hit);
    return own ? region_at(source, own->parent) : innermost(source, hit->offset, ~0U);
}

static void prepend_part(GString *name, struct slice part)
{
    if (part.length == 0)
        return;
    if (name->len)
        g_string_prepend(name, "::");
    g_string_prepend_len(name, part.data, (gssize)part.length);
}

static void prepend_regions(struct source *source, const struct stored_region *region,
                            GString *name)
{
    for (; region; region = region_at(source, region->parent)) {
        if (name->len >= NAME_BYTES_MAX) {
            prepend_part(name, slice_of("..."));
            return;
        }
        prepend_part(name, name_of(source, region));
        prepend_part(name, region->qualifier);
    }
}

void source_qualified_scope(struct source *source, uint32_t offset, GString *out)
{
    g_string_truncate(out, 0);
    prepend_regions(source, innermost(source, offset, BIT(KIND_FUNCTION)), out);
}

void source_qualified_name(struct source *source, const struct hit *hit, GString *out)
{
    if (hit->entity) {
        entity_qualified_name(hit->entity, out);
        return;
    }
    g_string_truncate(out, 0);
    prepend_part(out, hit->name);
    prepend_part(out, hit->qualifier);
    prepend_regions(source, container_of(source, hit), out);
}

bool source_has_qualifier(struct source *source, const struct hit *hit, struct slice qualifier,
                          bool is_rooted)
{
    g_autoptr(GString) actual = g_string_new(NULL);
    const struct stored_region *container = container_of(source, hit);
    prepend_part(actual, hit->qualifier);
    prepend_regions(source, container, actual);
    if (qualifier_ends_with(slice_of(actual->str), qualifier, is_rooted))
        return true;
    /* An enumerator may be named without its enum. */
    if (!container || container->kind != KIND_ENUM)
        return false;
    g_string_truncate(actual, 0);
    prepend_part(actual, container->qualifier);
    prepend_regions(source, region_at(source, container->parent), actual);
    return qualifier_ends_with(slice_of(actual->str), qualifier, is_rooted);
}
