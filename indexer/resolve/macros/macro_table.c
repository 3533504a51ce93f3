#include "resolve/macros/macro_table.h"

#include "preproc/conditions.h"
#include "preproc/include_graph.h"
#include "snapshot/files.h"

/* Of one name. Those of more files are rarely different in kind. */
enum { FILES_MAX = 24, OWN_DEFINITIONS_MAX = 8 };

struct macro_table {
    struct snapshot *snapshot;
    GStringChunk *strings;
    struct source *source;
    hit_vector *hits;
    GHashTable *by_name; /* GPtrArrays of the macros of all files */
    GPtrArray *owned;
    GError *error;
};

struct macro_table *macro_table_new(struct snapshot *snapshot, GStringChunk *strings)
{
    struct macro_table *table = g_new(struct macro_table, 1);
    *table = (struct macro_table){
        .snapshot = snapshot,
        .strings = strings,
        .source = source_new(),
        .hits = hit_vector_new(),
        .by_name = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .owned = g_ptr_array_new_with_free_func(macro_free),
    };
    return table;
}

bool macro_table_close(struct macro_table *table, GError **error)
{
    bool ok = !table->error;
    if (!ok)
        g_propagate_error(error, table->error);
    source_free(table->source);
    hit_vector_free(table->hits);
    g_hash_table_unref(table->by_name);
    g_ptr_array_unref(table->owned);
    g_free(table);
    return ok;
}

static void add_macro(struct macro_table *table, struct source *source,
                      const struct indexed_file *file, const struct hit *hit, GPtrArray *macros)
{
    struct macro *macro = macro_read(source, file, hit->offset, table->strings);
    g_ptr_array_add(table->owned, macro);
    g_ptr_array_add(macros, macro);
}

/* Other languages have macros of their own, such as an assembler's, which C cannot use. */
static bool defines_c_macro(struct source *source, const struct hit *hit)
{
    if (hit->role != ROLE_DEF || hit->kind != KIND_MACRO)
        return false;
    if (language_is_c_family(source_language(source)))
        return true;
    struct line line = source_line_at(source, hit->offset);
    return memchr(line.text.data, '#', MIN(hit->offset - line.offset, line.text.length));
}

void keep_preprocessed(file_vector *files)
{
    VECTOR_KEEP(struct indexed_file, file, files, language_has_preprocessor(file->language));
}

static GPtrArray *read_all(struct macro_table *table, const char *name, const char *near)
{
    GPtrArray *macros = g_ptr_array_new();
    g_autoptr(file_vector) files =
        table->error
            ? NULL
            : snapshot_files_with_word(table->snapshot, name, WORD_GLOBAL_DEF, &table->error);
    if (files) {
        keep_preprocessed(files);
        files_sort_by_nearness(files, near);
    }
    for (guint i = 0; files && i < MIN(files->count, FILES_MAX); i++) {
        const struct indexed_file *file = &files->items[i];
        if (!source_load(table->source, table->snapshot, file, &table->error))
            break;
        source_hits_of(table->source, slice_of(name), table->hits);
        for (guint j = 0, before = macros->len; j < table->hits->count; j++) {
            const struct hit *hit = &table->hits->items[j];
            if (defines_c_macro(table->source, hit) && macros->len - before < FILES_MAX)
                add_macro(table, table->source, file, hit, macros);
        }
    }
    return macros;
}

const GPtrArray *macro_table_all(struct macro_table *table, const char *name, const char *near)
{
    GPtrArray *all = g_hash_table_lookup(table->by_name, name);
    if (!all) {
        all = read_all(table, name, near);
        g_hash_table_insert(table->by_name, (void *)name, all);
    }
    return all;
}

/* The file's own, in order, back to the last that is certain. Returns whether one of them is
 * certain. */
static bool find_own(struct macro_table *table, const char *name, struct source *source,
                     const struct indexed_file *file, uint32_t offset, GPtrArray *macros)
{
    source_hits_of(source, slice_of(name), table->hits);
    for (guint i = table->hits->count, found = 0; i-- > 0 && found < OWN_DEFINITIONS_MAX;) {
        const struct hit *hit = &table->hits->items[i];
        if (hit->offset >= offset || hit->kind != KIND_MACRO)
            continue;
        if (hit->role == ROLE_DEF) {
            add_macro(table, source, file, hit, macros);
            g_ptr_array_insert(macros, 0, g_ptr_array_steal_index(macros, macros->len - 1));
            found++;
        }
        if ((hit->role == ROLE_DEF || source_undefines(source, hit)) &&
            source_is_unconditional(source, hit->offset, offset))
            return hit->role == ROLE_DEF;
    }
    return false;
}

void macro_table_find(struct macro_table *table, const char *name, const struct macro *origin,
                      struct source *source, const struct indexed_file *file, uint32_t offset,
                      GPtrArray *macros)
{
    if (find_own(table, name, source, file, offset, macros))
        return;
    const GPtrArray *all = macro_table_all(table, name, file->path);
    guint likely = macros->len;
    for (guint i = 0; i < all->len; i++) {
        const char *path = ((const struct macro *)all->pdata[i])->file.path;
        if (strcmp(path, file->path) == 0)
            continue;
        const struct include *include = source_next_inclusion(source, path, 0);
        bool is_likely = all->len > 1 &&
                         (origin ? origin->file.path == path : include && include->start < offset);
        g_ptr_array_insert(macros, is_likely ? (int)likely++ : -1, all->pdata[i]);
    }
}
