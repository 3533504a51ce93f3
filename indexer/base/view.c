#include "base/view.h"

enum { ROLE_MASK = 3, ACCESS_SHIFT = 2, ACCESS_MASK = 15, DYNAMIC = 64, UNSPELT = 128 };

void view_put_entity(byte_vector *view, const struct view_entity *entity)
{
    put_slice(view, entity->name);
    put_slice(view, entity->qualifier);
    put_varint(view, entity->id);
    put_varint(view, entity->kind * 2 + entity->is_local);
    put_slice(view, entity->uses);
    put_slice(view, entity->details);
}

bool view_next_entity(struct reader *reader, struct view_entity *entity)
{
    if (!reader->left)
        return false;
    entity->name = get_slice(reader);
    entity->qualifier = get_slice(reader);
    entity->id = get_varint(reader);
    uint32_t kind = get_bounded(reader, KIND_COUNT * 2 - 1);
    entity->kind = kind / 2;
    entity->is_local = kind % 2;
    entity->uses = get_slice(reader);
    entity->details = get_slice(reader);
    return !reader->failed;
}

void view_put_use(byte_vector *uses, const struct view_use *use, uint32_t previous)
{
    put_varint(uses, use->offset - previous);
    put_varint(uses, use->length);
    *vector_push(uses) = (uint8_t)(use->role | use->access << ACCESS_SHIFT |
                                   use->is_dynamic * DYNAMIC | use->is_unspelt * UNSPELT);
}

bool view_next_use(struct reader *reader, struct view_use *use)
{
    if (!reader->left)
        return false;
    use->offset += get_bounded(reader, UINT32_MAX - use->offset);
    use->length = get_bounded(reader, UINT32_MAX - use->offset);
    uint8_t flags = get_byte(reader);
    use->role = flags & ROLE_MASK;
    use->access = flags >> ACCESS_SHIFT & ACCESS_MASK;
    use->is_dynamic = flags & DYNAMIC;
    use->is_unspelt = flags & UNSPELT;
    if (use->role >= ROLE_COUNT)
        reader_fail(reader);
    return !reader->failed;
}

void view_put_detail(byte_vector *details, struct view_detail detail)
{
    put_varint(details, detail.kind);
    put_slice(details, detail.text);
    put_varint(details, detail.first);
    put_varint(details, detail.second);
}

bool view_next_detail(struct reader *reader, struct view_detail *detail)
{
    if (!reader->left)
        return false;
    detail->kind = get_bounded(reader, DETAIL_COUNT - 1);
    detail->text = get_slice(reader);
    detail->first = get_varint(reader);
    detail->second = get_varint(reader);
    return !reader->failed;
}

void view_qualified_name(const struct view_entity *entity, GString *out)
{
    g_string_truncate(out, 0);
    g_string_append_len(out, entity->qualifier.data, (gssize)entity->qualifier.length);
    if (out->len)
        g_string_append(out, "::");
    g_string_append_len(out, entity->name.data, (gssize)entity->name.length);
}
