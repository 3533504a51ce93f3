#include "resolve/entity_set.h"

#include "snapshot/files.h"
#include "store/entity_tables.h"

bool entity_set_has(const entity_set *set, uint64_t id)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == id)
            return true;
    return false;
}

bool entity_set_add(entity_set *set, uint64_t id)
{
    bool is_new = !entity_set_has(set, id);
    if (is_new)
        *vector_push(set) = id;
    return is_new;
}

void entity_set_add_hit(entity_set *set, struct source *source, const struct hit *hit)
{
    size_t count = 0;
    const struct precise_fact *facts = source_facts_of(source, hit, &count);
    for (size_t i = 0; i < count; i++)
        if (facts[i].entity->kind == hit->kind && facts[i].use.role == hit->role)
            entity_set_add(set, facts[i].entity->id);
}

static bool is_mangled_as(const struct entity *entity, struct slice mangled)
{
    struct reader details = reader_of(entity->details);
    for (struct entity_detail detail; entity_next_detail(&details, &detail);)
        if (detail.kind == DETAIL_MANGLED && slice_equal(detail.text, mangled))
            return true;
    return false;
}

bool entity_set_add_mangled(entity_set *set, struct snapshot *snapshot, const char *mangled,
                            GString *name, GError **error)
{
    if (!snapshot_has_precision(snapshot))
        return true;
    struct slice bare = {mangled, strcspn(mangled, ".@")};
    g_autoptr(file_vector) files = file_vector_new();
    struct precise precise = {0};
    bool ok = store_files_mangling(snapshot_store(snapshot), bare, files, error);
    files_unite(files);
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = store_read_entity_tables(snapshot_store(snapshot), &files->items[i],
                                      &precise.entity_tables, error);
        precise_open(&precise);
        VECTOR_FOREACH (const struct entity, entity, &precise.entities)
            if (is_mangled_as(entity, bare) && entity_set_add(set, entity->id))
                entity_qualified_name(entity, name);
    }
    precise_release(&precise);
    return ok;
}
