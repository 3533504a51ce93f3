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

static bool is_from_top(struct source *source, uint32_t offset)
{
    if (source_language(source) != LANGUAGE_KCONFIG)
        return false;
    struct line line = source_line_at(source, offset);
    return !memmem(line.text.data, offset - line.offset, "rsource", strlen("rsource"));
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
        bool starts_at_top = is_from_top(source, spans[i].start);
        struct slice text = source_range(source, spans[i].start, spans[i].end - spans[i].start);
        if (text.length >= sizeof "<>" && strchr("\">", text.data[text.length - 1]))
            *vector_push(&read->includes) = (struct include){
                spans[i].start, spans[i].end,
                g_string_chunk_insert_len(read->names, text.data + 1, (gssize)text.length - 2),
                *text.data == '"', starts_at_top};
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

/* A list of the file that a quoted name means from the folder of `from`, or an empty list. The top
 * of a project is taken to be the outermost folder above `from` that has the name. */
static file_vector *file_beside(struct snapshot *snapshot, const char *from,
                                const struct include *include, GError **error)
{
    size_t own = path_folder(from).length;
    for (size_t length = include->is_from_top ? 0 : own;;
         length += strcspn(from + length, "/") + 1) {
        g_autofree char *folder = g_strdup_printf("/%.*s", (int)length, from);
        g_autofree char *path = g_canonicalize_filename(include->name, folder);
        file_vector *found = snapshot_file(snapshot, path + 1, error);
        if (!found || found->count || length == own)
            return found;
        file_vector_free(found);
    }
}

bool include_means(struct snapshot *snapshot, const char *from, const struct include *include,
                   const char *path, GError **error)
{
    if (!include_may_mean(include, path))
        return false;
    g_autoptr(file_vector) found =
        include->is_quoted && !*error ? file_beside(snapshot, from, include, error) : NULL;
    return !found || found->count == 0 || strcmp(found->items[0].path, path) == 0;
}

file_vector *included_files(struct snapshot *snapshot, const char *from,
                            const struct include *include, GError **error)
{
    snapshot = snapshot_whole(snapshot);
    if (include->is_quoted) {
        file_vector *found = file_beside(snapshot, from, include, error);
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

/* Keeps the files that can include one like `path`; none if they have over `limit` texts. */
static void keep_able_to_include(file_vector *files, const char *path, size_t limit)
{
    VECTOR_KEEP(struct indexed_file, file, files,
                !language_is_build(file->language) || file->language == LANGUAGE_DEVICETREE ||
                    (file->language == LANGUAGE_KCONFIG && !path_is_header(path)));
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; files->count > limit && i < files->count; i++)
        g_hash_table_add(texts, GSIZE_TO_POINTER(files->items[i].content));
    if (g_hash_table_size(texts) > limit)
        files->count = 0;
}

/* The part of a path that a line must have to include it: its name, and for a file that is called
 * just Kconfig, the name of its folder. */
static struct slice telling_part(const char *path)
{
    const char *name = path_name(path), *folder = name - (name > path);
    if (strcmp(name, "Kconfig") != 0 || name == path)
        return slice_of(name);
    while (folder > path && folder[-1] != '/')
        folder--;
    return (struct slice){folder, (size_t)(name - 1 - folder)};
}

file_vector *possible_includers(struct snapshot *snapshot, const char *path, size_t limit,
                                GError **error)
{
    /* Makefiles and their like have the word too, and do not count. */
    enum { MENTIONS_PER_INCLUDER = 4 };
    size_t mentions_max = MIN(limit, SIZE_MAX / MENTIONS_PER_INCLUDER) * MENTIONS_PER_INCLUDER;
    struct slice longest = {path, 0}, part = telling_part(path);
    for (const char *at = part.data; at < part.data + part.length;) {
        struct slice word = {at, 0};
        while (is_name_byte(at[word.length]) && at[word.length] != '$')
            word.length++;
        if (word.length > longest.length && !g_ascii_isdigit(*at))
            longest = word;
        at += MAX(word.length, 1);
    }
    /* No word starts with a digit, so that of a folder such as 9p/ is not in the index. */
    bool is_wordless_folder = !longest.length && part.data != path_name(path);
    g_autofree char *word = is_wordless_folder ? g_strdup(path_name(path)) : slice_dup(longest);
    file_vector *files = *word ? snapshot_files_with_rare_word(snapshot_whole(snapshot), word,
                                                               WORD_IN_STRING, mentions_max, error)
                               : file_vector_new();
    if (files) {
        keep_able_to_include(files, path, limit);
        files_sort(files);
    }
    return files;
}
