#include "preproc/include_graph.h"

#include "facts/name.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "util/path.h"

struct read_includes {
    include_vector includes;
    GStringChunk *names; /* NULL until they are read */
};

static void clear_includes(void *data)
{
    struct read_includes *read = data;
    vector_release(&read->includes);
    g_string_chunk_free(read->names);
}

const include_vector *source_includes(struct source *source)
{
    static const struct cache_slot slot = {sizeof(struct read_includes), clear_includes};
    struct read_includes *read = source_cache(source, &slot);
    if (read->names)
        return &read->includes;
    read->names = g_string_chunk_new(1 << 10);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    for (size_t i = 0; i < count; i++) {
        if (spans[i].kind != SPAN_INCLUDE)
            continue;
        struct slice text = source_range(source, spans[i].start, spans[i].end - spans[i].start);
        if (text.length >= sizeof "<>" && strchr("\">", text.data[text.length - 1]))
            *vector_push(&read->includes) = (struct include){
                spans[i].start, spans[i].end,
                g_string_chunk_insert_len(read->names, text.data + 1, (gssize)text.length - 2),
                *text.data == '"'};
    }
    return &read->includes;
}

const struct include *source_include_at(struct source *source, uint32_t offset)
{
    VECTOR_FOREACH_BETWEEN (struct include, include, source_includes(source), end,
                            (uint64_t)offset + 1, NONE)
        return include->start <= offset ? include : NULL;
    return NULL;
}

bool include_may_mean(const struct include *include, const char *path)
{
    const char *dots = g_strrstr(include->name, "./");
    const char *tail = dots ? dots + strlen("./") : include->name;
    size_t start = strlen(path) - MIN(strlen(path), strlen(tail));
    return strcmp(path + start, tail) == 0 && (start == 0 || path[start - 1] == '/');
}

const struct include *source_next_inclusion(struct source *source, const char *path, uint32_t from)
{
    VECTOR_FOREACH_BETWEEN (struct include, include, source_includes(source), start, from, NONE)
        if (include_may_mean(include, path))
            return include;
    return NULL;
}

static void clear_file_names(void *data)
{
    g_clear_pointer((GHashTable **)data, g_hash_table_unref);
}

/* The file_vector of each last part of a path. Listing the whole tree is slow, so it is done once.
 */
static GHashTable *files_by_name(struct snapshot *snapshot, GError **error)
{
    static const struct cache_slot slot = {sizeof(GHashTable *), clear_file_names};
    GHashTable **table = snapshot_cache(snapshot, &slot);
    g_autoptr(file_vector) all = *table ? NULL : snapshot_files(snapshot, "", error);
    if (!all)
        return *table;
    *table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)file_vector_free);
    VECTOR_FOREACH (const struct indexed_file, file, all) {
        file_vector *same = g_hash_table_lookup(*table, path_name(file->path));
        if (!same) {
            same = g_new(file_vector, 1);
            *same = (file_vector){g_new(struct indexed_file, 1), .capacity = 1};
            g_hash_table_insert(*table, (char *)path_name(file->path), same);
        }
        *vector_push(same) = *file;
    }
    return *table;
}

static char *path_beside(const char *from, const struct include *include)
{
    g_autofree char *folder = g_strdup_printf("/%.*s", (int)path_folder(from).length, from);
    return g_canonicalize_filename(include->name, folder);
}

bool include_means(struct snapshot *snapshot, const char *from, const struct include *include,
                   const char *path, GError **error)
{
    if (!include_may_mean(include, path))
        return false;
    g_autofree char *beside = path_beside(from, include);
    g_autoptr(file_vector) found =
        include->is_quoted && !*error ? snapshot_file(snapshot, beside + 1, error) : NULL;
    return !found || found->count == 0 || strcmp(beside + 1, path) == 0;
}

file_vector *included_files(struct snapshot *snapshot, const char *from,
                            const struct include *include, GError **error)
{
    snapshot = snapshot_whole(snapshot);
    if (include->is_quoted) {
        g_autofree char *beside = path_beside(from, include);
        file_vector *found = snapshot_file(snapshot, beside + 1, error);
        if (!found || found->count > 0)
            return found;
        file_vector_free(found);
    }
    GHashTable *by_name = files_by_name(snapshot, error);
    if (!by_name)
        return NULL;
    file_vector *files = file_vector_new();
    const file_vector *named = g_hash_table_lookup(by_name, path_name(include->name));
    if (named)
        vector_append(files, named->items, named->count);
    VECTOR_KEEP(struct indexed_file, file, files, include_may_mean(include, file->path));
    files_sort_by_nearness(files, from);
    return files;
}

file_vector *possible_includers(struct snapshot *snapshot, const char *path, size_t limit,
                                GError **error)
{
    struct slice longest = {path, 0};
    for (const char *at = path_name(path); *at;) {
        struct slice word = {at, 0};
        while (is_name_byte(at[word.length]) && at[word.length] != '$')
            word.length++;
        if (word.length > longest.length && !g_ascii_isdigit(*at))
            longest = word;
        at += MAX(word.length, 1);
    }
    g_autofree char *word = slice_dup(longest);
    file_vector *files = *word ? snapshot_files_with_rare_word(snapshot_whole(snapshot), word,
                                                               WORD_IN_STRING, limit, error)
                               : file_vector_new();
    if (files)
        files_sort(files);
    return files;
}
