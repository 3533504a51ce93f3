#include "facts/entity_table.h"

enum { ROLE_MASK = 3, ACCESS_SHIFT = 2, ACCESS_MASK = 15, DYNAMIC = 64, IMPLICIT = 128 };

void entity_put(byte_vector *entity_table, const struct entity *entity)
{
    put_slice(entity_table, entity->name);
    put_slice(entity_table, entity->qualifier);
    put_varint(entity_table, entity->id);
    put_varint(entity_table, entity->kind * 2 + entity->is_local);
    put_slice(entity_table, entity->uses);
    put_slice(entity_table, entity->details);
}

bool entity_next(struct reader *reader, struct entity *entity)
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

void entity_put_use(byte_vector *uses, const struct entity_use *use, uint32_t previous)
{
    put_varint(uses, use->offset - previous);
    put_varint(uses, use->length);
    *vector_push(uses) = (uint8_t)(use->role | use->access << ACCESS_SHIFT |
                                   use->is_dynamic * DYNAMIC | use->is_implicit * IMPLICIT);
}

bool entity_next_use(struct reader *reader, struct entity_use *use)
{
    if (!reader->left)
        return false;
    use->offset += get_bounded(reader, UINT32_MAX - use->offset);
    use->length = get_bounded(reader, UINT32_MAX - use->offset);
    uint8_t flags = get_byte(reader);
    use->role = flags & ROLE_MASK;
    use->access = flags >> ACCESS_SHIFT & ACCESS_MASK;
    use->is_dynamic = flags & DYNAMIC;
    use->is_implicit = flags & IMPLICIT;
    if (use->role >= ROLE_COUNT)
        reader_fail(reader);
    return !reader->failed;
}

void entity_put_detail(byte_vector *details, struct entity_detail detail)
{
    put_varint(details, detail.kind);
    put_slice(details, detail.text);
    put_varint(details, detail.first);
    put_varint(details, detail.second);
}

bool entity_next_detail(struct reader *reader, struct entity_detail *detail)
{
    if (!reader->left)
        return false;
    detail->kind = get_bounded(reader, DETAIL_COUNT - 1);
    detail->text = get_slice(reader);
    detail->first = get_varint(reader);
    detail->second = get_varint(reader);
    return !reader->failed;
}

void entity_qualified_name(const struct entity *entity, GString *out)
{
    g_string_truncate(out, 0);
    append_slice(out, entity->qualifier);
    if (out->len)
        g_string_append(out, "::");
    append_slice(out, entity->name);
}
