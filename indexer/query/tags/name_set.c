#include "query/tags/name_set.h"

#include "snapshot/files.h"

struct name_set {
    struct lookup *lookup; /* of a lone name; else the next two are set */
    GHashTable *names;
    file_vector *files;
    bool wants_definitions;
};

static bool add_name(struct name_set *set, struct snapshot *snapshot, char *name, GHashTable *paths,
                     GError **error)
{
    unsigned flags = set->wants_definitions ? WORD_GLOBAL_DEF : WORD_NAME;
    g_autoptr(file_vector) files = snapshot_files_with_name(snapshot, name, flags, error);
    if (!files)
        return false;
    g_hash_table_add(set->names, name);
    VECTOR_FOREACH (struct indexed_file, file, files) {
        if (g_hash_table_contains(paths, file->path))
            continue;
        *vector_push(set->files) = *file;
        g_hash_table_add(paths, (char *)file->path);
    }
    return true;
}

struct name_set *name_set_new(struct snapshot *snapshot, const GPtrArray *names,
                              bool wants_definitions, GError **error)
{
    struct name_set *set = g_new(struct name_set, 1);
    *set = (struct name_set){.names = g_hash_table_new(g_str_hash, g_str_equal),
                             .files = file_vector_new(),
                             .wants_definitions = wants_definitions};
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = true;
    if (names->len == 1) {
        struct lookup_request request = {.name = names->pdata[0],
                                         .only_spelt = true,
                                         .roles = wants_definitions ? BIT(ROLE_DEF) : 0};
        set->lookup = lookup_new(snapshot, &request, error);
        ok = set->lookup != NULL;
    }
    for (guint i = 0; ok && !set->lookup && i < names->len; i++)
        ok = add_name(set, snapshot, names->pdata[i], paths, error);
    files_sort(set->files);
    if (!ok)
        g_clear_pointer(&set, name_set_free);
    return set;
}

void name_set_free(struct name_set *set)
{
    if (!set)
        return;
    lookup_free(set->lookup);
    g_hash_table_unref(set->names);
    file_vector_free(set->files);
    g_free(set);
}

const file_vector *name_set_files(const struct name_set *set)
{
    return set->lookup ? lookup_files(set->lookup) : set->files;
}

void name_set_hits(const struct name_set *set, struct source *source, hit_vector *hits)
{
    if (set->lookup)
        lookup_hits(set->lookup, source, hits);
    else
        (set->wants_definitions ? source_outline : source_hits)(source, hits);
    g_autoptr(GString) name = g_string_new(NULL);
    guint kept = 0;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        append_slice(g_string_truncate(name, 0), hit->name);
        if ((set->lookup || g_hash_table_contains(set->names, name->str)) &&
            (!set->wants_definitions || (hit->role == ROLE_DEF && hit->binding == NONE)))
            hits->items[kept++] = *hit;
    }
    hits->count = kept;
}
