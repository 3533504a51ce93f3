/* Making types, which never change once they are made. */
#include "resolve/c/rules.h"

const struct type unknown_type = {.name = ""};

struct type *type_new(struct resolver *resolver, struct type type)
{
    struct type *copy = arena_alloc(&resolver->arena, sizeof *copy);
    *copy = type;
    copy->name = type.name ? type.name : resolver->empty;
    return copy;
}

const struct type *type_pointer_to(struct resolver *resolver, const struct type *target)
{
    return type_new(resolver, (struct type){TYPE_POINTER, .target = target});
}

const struct type *type_built_in(struct resolver *resolver, const char *name)
{
    return type_new(
        resolver, (struct type){TYPE_BUILT_IN, .name = resolver_intern(resolver, slice_of(name))});
}

const struct type *type_with_const(struct resolver *resolver, const struct type *type,
                                   bool is_const)
{
    if (type->is_const == is_const || type->form == TYPE_UNKNOWN)
        return type;
    struct type *copy = type_new(resolver, *type);
    copy->is_const = is_const;
    return copy;
}

const struct type *type_made_inexact(struct resolver *resolver, const struct type *type)
{
    if (type->is_inexact || type->form == TYPE_UNKNOWN)
        return type;
    struct type *copy = type_new(resolver, *type);
    copy->is_inexact = true;
    return copy;
}

const struct type *type_doubted(struct resolver *resolver, const struct type *type)
{
    struct type *copy =
        type->form == TYPE_RECORD || type->form == TYPE_POINTER ? type_new(resolver, *type) : NULL;
    if (!copy)
        return type->form == TYPE_BUILT_IN ? type : &unknown_type;
    copy->is_unsure = true;
    copy->target = type->target ? type_doubted(resolver, type->target) : NULL;
    return copy;
}

const struct type *type_with_variant(struct resolver *resolver, const struct type *type,
                                     const struct type *other)
{
    if (type->form != other->form ||
        (type->form != TYPE_POINTER &&
         (type->form != TYPE_RECORD ||
          (other->name == type->name && other->owner == type->owner && other->body == type->body))))
        return type;
    struct type *both = type_new(resolver, *type);
    if (type->form == TYPE_POINTER) {
        both->target = type_with_variant(resolver, type->target, other->target);
    } else {
        struct type *rest = type_new(resolver, *other);
        rest->variant = type->variant;
        both->variant = rest;
    }
    return both;
}

const struct type *type_of_scope(struct resolver *resolver, struct scope *record)
{
    if (!record->type) {
        struct type *type =
            type_new(resolver, (struct type){TYPE_RECORD, .is_enum = record->kind == KIND_ENUM,
                                             .name = record->name, .body = record,
                                             .file = record->file, .offset = record->name_offset});
        record->type = type;
        const char *qualified = file_is_cxx(record->file) ? scope_name(resolver, record) : NULL;
        size_t length = qualified ? strlen(qualified) - strlen(record->name) : 0;
        type->owner =
            qualified ? resolver_intern(
                            resolver, (struct slice){qualified, length - MIN(length, strlen("::"))})
                      : NULL;
    }
    return record->type;
}

const struct type *const *types_of_array(struct resolver *resolver, const GPtrArray *types)
{
    const struct type **list = arena_alloc(&resolver->arena, (types->len + 1) * sizeof(void *));
    for (guint i = 0; i < types->len; i++)
        list[i] = types->pdata[i];
    return list;
}
