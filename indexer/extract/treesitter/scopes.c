#include "extract/treesitter/scopes.h"

/* A lookup takes a step for each scope around it. */
enum { DEPTH_MAX = 100 };

/* The entries of one name in one scope. */
struct chain {
    struct scoped_name name;
    uint32_t current, last;
};

static guint hash_name(const void *key)
{
    const struct scoped_name *name = key;
    return name->scope * 0x9e3779b1U + name->word * 8 + name->space;
}

static gboolean equal_names(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct scoped_name)) == 0;
}

void scopes_init(struct scopes *scopes)
{
    *scopes =
        (struct scopes){.chains = g_hash_table_new_full(hash_name, equal_names, g_free, NULL)};
    *vector_push(&scopes->all) = (struct grammar_scope){.parent = NONE, .type = SCOPE_MODULE};
}

void scopes_release(struct scopes *scopes)
{
    vector_release(&scopes->all);
    vector_release(&scopes->entries);
    g_hash_table_unref(scopes->chains);
}

uint32_t scopes_open(struct scopes *scopes, uint32_t parent, enum scope_type type, uint32_t start)
{
    unsigned depth = scopes->all.items[parent].depth + 1;
    if (depth > DEPTH_MAX)
        return parent;
    *vector_push(&scopes->all) = (struct grammar_scope){start, parent, type, depth};
    return (uint32_t)scopes->all.count - 1;
}

static bool is_owner(const struct grammar_scope *scope, enum owner owner)
{
    switch (owner) {
    case OWNER_FUNCTION:
        return scope->type != SCOPE_BLOCK;
    case OWNER_CLASS:
        return scope->type == SCOPE_CLASS || scope->type == SCOPE_OPEN_CLASS;
    case OWNER_FILE:
        return scope->parent == NONE;
    default:
        return true;
    }
}

uint32_t scopes_owner(const struct scopes *scopes, uint32_t scope, const struct mark *definition)
{
    const struct grammar_scope *all = scopes->all.items;
    /* A function's name stands in the function, but is none of its own. */
    while (scope && definition->extent.end && all[scope].start >= definition->extent.start)
        scope = all[scope].parent;
    while (scope != NONE && !is_owner(&all[scope], definition->properties.owner))
        scope = all[scope].parent;
    return scope;
}

bool scopes_have(const struct scopes *scopes, struct scoped_name name, uint32_t outermost)
{
    for (; !g_hash_table_contains(scopes->chains, &name);
         name.scope = scopes->all.items[name.scope].parent)
        if (name.scope == outermost)
            return false;
    return true;
}

void scopes_define(struct scopes *scopes, struct scoped_name name, uint32_t offset,
                   struct scope_entry entry)
{
    uint32_t index = (uint32_t)scopes->entries.count;
    struct chain *chain = g_hash_table_lookup(scopes->chains, &name);
    if (chain) {
        entry.seen_from = MAX(entry.seen_from, offset);
        scopes->entries.items[chain->last].next = index;
        chain->last = index;
    } else {
        g_hash_table_add(scopes->chains,
                         g_memdup2(&(struct chain){name, index, index}, sizeof(struct chain)));
    }
    entry.next = NONE;
    *vector_push(&scopes->entries) = entry;
}

static const struct scope_entry *entry_at(struct scopes *scopes, struct scoped_name name,
                                          uint32_t offset)
{
    struct chain *chain = g_hash_table_lookup(scopes->chains, &name);
    if (!chain)
        return NULL;
    const struct scope_entry *all = scopes->entries.items;
    for (uint32_t next; (next = all[chain->current].next) != NONE && all[next].seen_from <= offset;)
        chain->current = next;
    return all[chain->current].seen_from <= offset ? &all[chain->current] : NULL;
}

uint32_t scopes_look_up(struct scopes *scopes, struct scoped_name name, uint32_t offset)
{
    for (uint32_t first = name.scope; name.scope != NONE;) {
        const struct grammar_scope *scope = &scopes->all.items[name.scope];
        bool is_hidden = scope->type == SCOPE_CLASS && name.scope != first;
        const struct scope_entry *entry = is_hidden ? NULL : entry_at(scopes, name, offset);
        if (entry && entry->occurrence != NONE)
            return entry->occurrence;
        name.scope = entry && entry->is_of_file && name.scope ? 0 : scope->parent;
    }
    return NONE;
}
