#include "snapshot/files.h"

#include "snapshot/narrowing.h"
#include "snapshot/snapshot_parts.h"
#include "store/entity_tables.h"
#include "store/terms.h"
#include "util/path.h"

#include <assert.h>
#include <fnmatch.h>

GString *end_of_prefix(const char *prefix)
{
    GString *end = g_string_new(prefix);
    while (end->len && (uint8_t)end->str[end->len - 1] == 0xff)
        g_string_truncate(end, end->len - 1);
    if (end->len)
        end->str[end->len - 1] = (char)((uint8_t)end->str[end->len - 1] + 1);
    else /* longer than a name can be */
        for (int i = 0; i <= NAME_MAX; i++)
            g_string_append_c(end, (char)0xff);
    return end;
}

/* Puts the unsaved files in place of the stored ones in `files`: those of them whose paths start
 * with `prefix` and, unless `word` is NULL, that use it in one of the ways in `flags`. */
static void use_unsaved(struct snapshot *snapshot, const char *prefix, const char *word,
                        unsigned flags, file_vector *files)
{
    if (!snapshot->unsaved)
        return;
    VECTOR_KEEP(struct indexed_file, file, files, !snapshot_unsaved(snapshot, file->path));
    assert(files->items || !files->capacity);
    GHashTableIter each;
    g_hash_table_iter_init(&each, snapshot->unsaved);
    for (struct unsaved_file *unsaved; g_hash_table_iter_next(&each, NULL, (void **)&unsaved);) {
        struct indexed_file file = unsaved->file;
        file.flags = word ? GPOINTER_TO_UINT(g_hash_table_lookup(unsaved->word_flags, word)) : 0;
        if (g_str_has_prefix(file.path, prefix) && (!word || (file.flags & flags)))
            *vector_push(files) = file;
    }
    files_sort(files);
}

void files_keep_admitted(const struct snapshot *snapshot, file_vector *files)
{
    VECTOR_KEEP(struct indexed_file, file, files, snapshot_admits(snapshot, file));
}

file_vector *snapshot_file(struct snapshot *snapshot, const char *path, GError **error)
{
    const struct unsaved_file *unsaved = snapshot_unsaved(snapshot, path);
    /* With its NUL, a path sorts just after itself. */
    file_vector *found = store_files_between(snapshot_store(snapshot), slice_of(path),
                                             (struct slice){path, strlen(path) + 1}, 1, error);
    if (found && unsaved) {
        found->count = 0;
        *vector_push(found) = unsaved->file;
    }
    return found;
}

file_vector *snapshot_files(struct snapshot *snapshot, const char *prefix, GError **error)
{
    g_autoptr(GString) end = end_of_prefix(prefix);
    file_vector *files = store_files_between(snapshot_store(snapshot), slice_of(prefix),
                                             slice_of_string(end), -1, error);
    if (files) {
        use_unsaved(snapshot, prefix, NULL, 0, files);
        files_keep_admitted(snapshot, files);
    }
    return files;
}

/* One question often asks for a word with different flags. */
struct last_word {
    char *word;
    posting_vector postings;
};

static void clear_last_word(void *data)
{
    struct last_word *last = data;
    g_free(last->word);
    vector_release(&last->postings);
}

/* Borrowed until the next call; NULL is failure. */
static const posting_vector *postings_of(struct snapshot *snapshot, const char *word,
                                         GError **error)
{
    static const struct cache_slot slot = {sizeof(struct last_word), clear_last_word};
    struct last_word *last = snapshot_cache(snapshot_whole(snapshot), &slot);
    if (g_strcmp0(last->word, word) == 0)
        return &last->postings;
    g_clear_pointer(&last->word, g_free);
    last->postings.count = 0;
    struct slice name = slice_of(word);
    struct terms *terms = terms_open(snapshot_store(snapshot), name);
    for (struct slice term; terms_next(terms, &term) && term.length == name.length;) {
        if (slice_equal(term, name)) {
            terms_postings(terms, &last->postings);
            break;
        }
    }
    if (!terms_close(terms, error))
        return NULL;
    last->word = g_strdup(word);
    return &last->postings;
}

file_vector *snapshot_files_with_word(struct snapshot *snapshot, const char *word, unsigned flags,
                                      GError **error)
{
    return snapshot_files_with_rare_word(snapshot, word, flags, SIZE_MAX, error);
}

file_vector *snapshot_files_with_rare_word(struct snapshot *snapshot, const char *word,
                                           unsigned flags, size_t limit, GError **error)
{
    const posting_vector *postings = postings_of(snapshot, word, error);
    if (!postings)
        return NULL;
    bool ok = true;
    size_t count = 0;
    VECTOR_FOREACH (const struct posting, posting, postings)
        count += (posting->flags & flags) != 0;
    file_vector *files = file_vector_new();
    VECTOR_FOREACH (const struct posting, posting, postings)
        if (ok && count <= limit && (posting->flags & flags))
            ok = store_files_with(snapshot_store(snapshot), posting->content, posting->flags, files,
                                  error);
    use_unsaved(snapshot, "", word, flags, files);
    files_keep_admitted(snapshot, files);
    if (!ok)
        g_clear_pointer(&files, file_vector_free);
    return files;
}

file_vector *snapshot_folder(struct snapshot *snapshot, const char *folder, GError **error)
{
    g_autofree char *prefix = *folder ? g_strconcat(folder, "/", NULL) : g_strdup("");
    g_autoptr(GString) end = end_of_prefix(prefix);
    g_autoptr(GString) from = g_string_new(prefix);
    g_autoptr(file_vector) entries = file_vector_new();
    /* One seek an entry, so that the files below a subfolder cost nothing. */
    for (;;) {
        g_autoptr(file_vector) next = store_files_between(
            snapshot_store(snapshot), slice_of_string(from), slice_of_string(end), 1, error);
        if (!next)
            return NULL;
        if (next->count == 0)
            return g_steal_pointer(&entries);
        struct indexed_file entry = next->items[0];
        const char *slash = strchr(entry.path + strlen(prefix), '/');
        g_autofree char *subfolder = slash ? g_strndup(entry.path, slash + 1 - entry.path) : NULL;
        if (slash)
            entry =
                (struct indexed_file){.path = store_keep_path(snapshot_store(snapshot), subfolder)};
        *vector_push(entries) = entry;
        g_string_assign(from, entry.path);
        if (slash)
            from->str[from->len - 1]++;
        else
            g_string_append_c(from, 0);
    }
}

bool path_filter_matches(const char *filter, const char *path)
{
    while (g_str_has_prefix(filter, "./"))
        filter += 2;
    filter += *filter == '/';
    return g_str_has_prefix(path, filter) ||
           (strpbrk(filter, "*?[") && fnmatch(filter, path, FNM_LEADING_DIR) == 0);
}

bool path_filters_pass(const char *const *filters, const char *path)
{
    if (!filters || !*filters)
        return true;
    for (; *filters; filters++)
        if (path_filter_matches(*filters, path))
            return true;
    return false;
}

void files_keep_paths(file_vector *files, const char *const *filters)
{
    VECTOR_KEEP(struct indexed_file, file, files, path_filters_pass(filters, file->path));
}

void files_unite(file_vector *files)
{
    files_sort(files);
    size_t kept = 0;
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        if (kept && file_compare(&files->items[kept - 1], file) == 0)
            files->items[kept - 1].flags |= file->flags;
        else
            files->items[kept++] = *file;
    }
    files->count = kept;
}

file_vector *snapshot_files_with_name(struct snapshot *snapshot, const char *name, unsigned flags,
                                      GError **error)
{
    g_autoptr(file_vector) files = snapshot_files_with_word(snapshot, name, flags, error);
    if (!files ||
        (snapshot_has_precision(snapshot) &&
         !store_files_naming(snapshot_store(snapshot), slice_of(name), flags, files, error)))
        return NULL;
    files_keep_admitted(snapshot, files);
    files_unite(files);
    return g_steal_pointer(&files);
}

static int compare_nearness(const void *a, const void *b, void *from)
{
    return path_compare_nearness(((const struct indexed_file *)a)->path,
                                 ((const struct indexed_file *)b)->path, from);
}

void files_sort_by_nearness(file_vector *files, const char *from)
{
    vector_sort_with(files, compare_nearness, (void *)from);
}
