#include "query/changes/change_list.h"

/* Appends the definitions of one file. Those that it keeps as they were are of no further use, and
 * a release of Linux has a million of them. */
static bool read_file(struct change_list *list, guint number, GError **error)
{
    struct changeset_file *file = &list->files->files.items[number];
    if (g_get_monotonic_time() > list->files->deadline)
        return history_fail(error, HISTORY_LIMIT,
                            "time ran out after %u of %zu changed files had been compared", number,
                            list->files->files.count);
    if (file->blobs[SIDE_OLD] && file->blobs[SIDE_OLD] == file->blobs[SIDE_NEW])
        return true;
    if (!changeset_file_load(list->files, file, list->sources, error))
        return false;
    if (file->obstacle)
        return true;
    g_autoptr(hashed_definition_vector) old = hashed_definition_vector_new();
    g_autoptr(hashed_definition_vector) new = hashed_definition_vector_new();
    definitions_read(list->sources[SIDE_OLD], number, old);
    definitions_read(list->sources[SIDE_NEW], number, new);
    g_autoptr(definition_change_vector) changes = definition_change_vector_new();
    definitions_compare(old, new, changes);
    VECTOR_FOREACH (const struct definition_change, change, changes) {
        const struct hashed_definition *sides[SIDE_COUNT] = {change->old, change->new};
        for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
            if (!sides[side])
                continue;
            struct hashed_definition *kept = vector_push(list->definitions[side]);
            *kept = *sides[side];
            kept->name = g_strdup(kept->name);
            kept->qualified_name = g_strdup(kept->qualified_name);
        }
    }
    return source_check(list->sources[SIDE_OLD], error) &&
           source_check(list->sources[SIDE_NEW], error);
}

static char *key_of(const struct definition_change *change, uint32_t offset)
{
    return g_strdup_printf("%d %u %u", change->kind, change_subject(change)->file, offset);
}

static bool goes_with_its_type(const struct definition_change *change, GHashTable *listed)
{
    uint32_t owner = change_subject(change)->owner;
    g_autofree char *key = key_of(change, owner);
    return change->kind != CHANGE_CHANGED && owner != NONE && g_hash_table_contains(listed, key);
}

struct change_list *change_list_new(struct changeset *files, GError **error)
{
    g_autoptr(ChangeList) list = g_new(struct change_list, 1);
    *list = (struct change_list){
        files, .definitions = {hashed_definition_vector_new(), hashed_definition_vector_new()},
        .sources = {source_new(), source_new()}};
    for (guint i = 0; i < files->files.count; i++)
        if (!read_file(list, i, error))
            return NULL;
    definitions_compare(list->definitions[SIDE_OLD], list->definitions[SIDE_NEW], &list->changes);

    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VECTOR_FOREACH (const struct definition_change, change, &list->changes)
        g_hash_table_add(listed, key_of(change, change_subject(change)->offset));
    VECTOR_KEEP(struct definition_change, change, &list->changes,
                !goes_with_its_type(change, listed));
    return g_steal_pointer(&list);
}

void change_list_free(struct change_list *list)
{
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        hashed_definition_vector_free(list->definitions[side]);
        source_free(list->sources[side]);
    }
    hashed_definition_vector_free(list->present);
    vector_release(&list->changes);
    g_free(list);
}
