#include "query/macros/macro_table.h"

#include "query/files.h"
#include "query/macros/inclusions.h"

/* Of one name. Those of more files are rarely different in kind. */
enum { FILES_MAX = 24, OWN_DEFINITIONS_MAX = 8 };

struct macro_table {
    struct query *query;
    GStringChunk *strings;
    struct source *source;
    GArray *hits;
    GHashTable *by_name; /* GPtrArrays of the macros of all files */
    GPtrArray *owned;
    GError *error;
};

struct macro_table *macro_table_new(struct query *query, GStringChunk *strings)
{
    struct macro_table *table = g_new(struct macro_table, 1);
    *table = (struct macro_table){
        .query = query,
        .strings = strings,
        .source = source_new(),
        .hits = g_array_new(FALSE, FALSE, sizeof(struct hit)),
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
    g_array_unref(table->hits);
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

static size_t shared_start(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

static int compare_nearness(const void *a, const void *b, void *path)
{
    const char *left = ((const struct indexed_file *)a)->path;
    const char *right = ((const struct indexed_file *)b)->path;
    size_t left_shared = shared_start(left, path);
    size_t right_shared = shared_start(right, path);
    if (left_shared != right_shared)
        return left_shared > right_shared ? -1 : 1;
    /* A tree's own headers lie nearer its root than copies of them do. */
    return strlen(left) != strlen(right) ? (int)strlen(left) - (int)strlen(right)
                                         : strcmp(left, right);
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

void keep_preprocessed(GArray *files)
{
    struct indexed_file *all = (struct indexed_file *)files->data;
    guint kept = 0;
    for (guint i = 0; i < files->len; i++) {
        if (!language_has_preprocessor(all[i].language))
            continue;
        struct indexed_file dropped = all[kept];
        all[kept++] = all[i];
        all[i] = dropped;
    }
    g_array_set_size(files, kept);
}

static GPtrArray *read_all(struct macro_table *table, const char *name, const char *near)
{
    GPtrArray *macros = g_ptr_array_new();
    g_autoptr(GArray) files =
        table->error ? NULL
                     : query_files_with_word(table->query, name, WORD_GLOBAL_DEF, &table->error);
    if (files)
        keep_preprocessed(files);
    if (files)
        g_array_sort_with_data(files, compare_nearness, (void *)near);
    for (guint i = 0; files && i < MIN(files->len, FILES_MAX); i++) {
        const struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        if (!source_load(table->source, table->query, file, &table->error))
            break;
        source_hits_of(table->source, slice_of(name), table->hits);
        for (guint j = 0, before = macros->len; j < table->hits->len; j++) {
            const struct hit *hit = &g_array_index(table->hits, struct hit, j);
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

static bool undefines(struct source *source, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    return hit->kind == KIND_MACRO && hit->role == ROLE_REF &&
           memmem(line.text.data, hit->offset - line.offset, "undef", strlen("undef"));
}

/* Whether the definition holds wherever `offset` is compiled. */
static bool is_certain(struct source *source, uint32_t definition, uint32_t offset)
{
    g_auto(GStrv) needed = source_conditions(source, definition);
    g_auto(GStrv) given = source_conditions(source, offset);
    for (char **condition = needed; *condition; condition++)
        if (!g_strv_contains((const char *const *)given, *condition))
            return false;
    return true;
}

/* The file's own, in order, back to the last that is certain. Returns whether one of them is
 * certain. */
static bool find_own(struct macro_table *table, const char *name, struct source *source,
                     const struct indexed_file *file, uint32_t offset, GPtrArray *macros)
{
    source_hits_of(source, slice_of(name), table->hits);
    for (guint i = table->hits->len, found = 0; i-- > 0 && found < OWN_DEFINITIONS_MAX;) {
        const struct hit *hit = &g_array_index(table->hits, struct hit, i);
        if (hit->offset >= offset || hit->kind != KIND_MACRO)
            continue;
        if (hit->role == ROLE_DEF) {
            add_macro(table, source, file, hit, macros);
            g_ptr_array_insert(macros, 0, g_ptr_array_steal_index(macros, macros->len - 1));
            found++;
        }
        if ((hit->role == ROLE_DEF || undefines(source, hit)) &&
            is_certain(source, hit->offset, offset))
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
        bool is_likely = all->len > 1 && (origin ? origin->file.path == path
                                                 : source_next_inclusion(source, path, 0) < offset);
        g_ptr_array_insert(macros, is_likely ? (int)likely++ : -1, all->pdata[i]);
    }
}
