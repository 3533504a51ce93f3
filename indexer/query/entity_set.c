#include "query/entity_set.h"

#include "query/session.h"
#include "query/source_parts.h"
#include "store/views.h"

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
    const struct precise_fact *facts = precise_facts_of(&source->precise, hit, &count);
    for (size_t i = 0; i < count; i++)
        if (facts[i].entity->kind == hit->kind && facts[i].use.role == hit->role)
            entity_set_add(set, facts[i].entity->id);
}

static bool is_mangled_as(const struct view_entity *entity, struct slice mangled)
{
    struct reader details = reader_of(entity->details);
    for (struct view_detail detail; view_next_detail(&details, &detail);)
        if (detail.kind == DETAIL_MANGLED && slice_equal(detail.text, mangled))
            return true;
    return false;
}

bool entity_set_add_mangled(entity_set *set, struct query *query, const char *mangled,
                            GString *name, GError **error)
{
    if (!query->has_views)
        return true;
    struct slice bare = {mangled, strcspn(mangled, ".@")};
    g_autoptr(GArray) files = file_list_new();
    struct precise precise = {0};
    bool ok = store_files_mangling(query->store, bare, files, error);
    file_list_unite(files);
    for (guint i = 0; ok && i < files->len; i++) {
        ok = store_read_views(query->store, &g_array_index(files, struct indexed_file, i),
                              &precise.views, error);
        precise_open(&precise);
        VECTOR_FOREACH (const struct view_entity, entity, &precise.entities)
            if (is_mangled_as(entity, bare) && entity_set_add(set, entity->id))
                view_qualified_name(entity, name);
    }
    precise_release(&precise);
    return ok;
}

void file_list_unite(GArray *files)
{
    file_list_sort(files);
    struct indexed_file *list = (struct indexed_file *)files->data;
    guint kept = 0;
    for (guint i = 0; i < files->len; i++) {
        struct indexed_file file = list[i];
        if (kept && strcmp(list[kept - 1].path, file.path) == 0) {
            list[kept - 1].flags |= file.flags;
            continue;
        }
        list[i] = list[kept];
        list[kept++] = file;
    }
    g_array_set_size(files, kept);
}

bool add_files_from_views(struct query *query, struct slice name, unsigned flags, GArray *files,
                          GError **error)
{
    guint before = files->len;
    if (query->has_views && !store_files_naming(query->store, name, flags, files, error))
        return false;
    if (files->len > before)
        file_list_unite(files);
    return true;
}
