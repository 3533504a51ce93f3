#include "extract/scan/locals.h"

void locals_define(struct locals *locals, struct occurrence *name, enum kind kind)
{
    name->role = ROLE_DEF;
    name->kind = kind;
    name->binding = name->offset;
    while (locals->visible.count <= name->word)
        *vector_push(&locals->visible) = 0;
    *vector_push(&locals->open) = (struct local){name, locals->visible.items[name->word]};
    locals->visible.items[name->word] = (uint32_t)locals->open.count;
}

bool locals_refer(const struct locals *locals, struct occurrence *name)
{
    if (name->word >= locals->visible.count || !locals->visible.items[name->word])
        return false;
    const struct local *local = &locals->open.items[locals->visible.items[name->word] - 1];
    name->kind = local->definition->kind;
    name->binding = local->definition->offset;
    return true;
}

void locals_close(struct locals *locals, size_t count)
{
    for (; locals->open.count > count; locals->open.count--) {
        const struct local *local = vector_last(&locals->open);
        locals->visible.items[local->definition->word] = local->hidden;
    }
}

void locals_release(struct locals *locals)
{
    vector_release(&locals->open);
    vector_release(&locals->visible);
}
