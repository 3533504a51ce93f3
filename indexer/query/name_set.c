#include "query/name_set.h"

#include "query/entity_set.h"
#include "query/files.h"

struct name_set {
    struct lookup *lookup; /* of a lone name; else the next two are set */
    GHashTable *names;
    GArray *files;
    bool wants_definitions;
};

static bool add_name(struct name_set *set, struct query *query, char *name, GHashTable *paths,
                     GError **error)
{
    unsigned flags = set->wants_definitions ? WORD_GLOBAL_DEF : WORD_NAME;
    g_autoptr(GArray) files = query_files_with_word(query, name, flags, error);
    if (!files || !add_files_from_views(query, slice_of(name), flags, files, error))
        return false;
    g_hash_table_add(set->names, name);
    for (guint i = 0; i < files->len; i++) {
        struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        if (g_hash_table_contains(paths, file->path))
            continue;
        g_array_append_vals(set->files, file, 1);
        g_hash_table_add(paths, g_steal_pointer(&file->path));
    }
    return true;
}

struct name_set *name_set_new(struct query *query, const GPtrArray *names, bool wants_definitions,
                              GError **error)
{
    struct name_set *set = g_new(struct name_set, 1);
    *set = (struct name_set){.names = g_hash_table_new(g_str_hash, g_str_equal),
                             .files = file_list_new(),
                             .wants_definitions = wants_definitions};
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = true;
    if (names->len == 1) {
        struct lookup_request request = {.name = names->pdata[0],
                                         .roles = wants_definitions ? BIT(ROLE_DEF) : 0};
        set->lookup = lookup_new(query, &request, error);
        ok = set->lookup != NULL;
    }
    for (guint i = 0; ok && !set->lookup && i < names->len; i++)
        ok = add_name(set, query, names->pdata[i], paths, error);
    file_list_sort(set->files);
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
    g_array_unref(set->files);
    g_free(set);
}

const GArray *name_set_files(const struct name_set *set)
{
    return set->lookup ? lookup_files(set->lookup) : set->files;
}

void name_set_hits(const struct name_set *set, struct source *source, GArray *hits)
{
    if (set->lookup)
        lookup_hits(set->lookup, source, hits);
    else
        (set->wants_definitions ? source_outline : source_hits)(source, hits);
    g_autoptr(GString) name = g_string_new(NULL);
    guint kept = 0;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        g_string_append_len(g_string_truncate(name, 0), hit->name.data, (gssize)hit->name.length);
        if ((set->lookup || g_hash_table_contains(set->names, name->str)) &&
            (!set->wants_definitions || (hit->role == ROLE_DEF && hit->binding == NONE)))
            g_array_index(hits, struct hit, kept++) = *hit;
    }
    g_array_set_size(hits, kept);
}
