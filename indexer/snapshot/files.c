#include "snapshot/files.h"

#include "snapshot/narrowing.h"
#include "snapshot/overlay.h"
#include "snapshot/snapshot_parts.h"
#include "store/entity_tables.h"
#include "store/terms.h"
#include "util/path.h"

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

void files_keep_admitted(const struct snapshot *snapshot, file_vector *files)
{
    VECTOR_KEEP(struct indexed_file, file, files, snapshot_admits(snapshot, file));
}

file_vector *snapshot_file(struct snapshot *snapshot, const char *path, GError **error)
{
    /* With its NUL, a path sorts just after itself. */
    g_autoptr(file_vector) found = store_files_between(
        snapshot_store(snapshot), slice_of(path), (struct slice){path, strlen(path) + 1}, 1, error);
    if (!found)
        return NULL;
    const struct overlay_file *other =
        found->count ? snapshot_check(snapshot, found->items) : snapshot_overlaid(snapshot, path);
    if (other)
        found->count = 0;
    if (other && !other->is_gone)
        *vector_push(found) = other->file;
    return g_steal_pointer(&found);
}

file_vector *snapshot_files(struct snapshot *snapshot, const char *prefix, GError **error)
{
    g_autoptr(GString) end = end_of_prefix(prefix);
    file_vector *files = store_files_between(snapshot_store(snapshot), slice_of(prefix),
                                             slice_of_string(end), -1, error);
    if (files) {
        files_use_overlay(snapshot, prefix, NULL, 0, files);
        files_keep_admitted(snapshot, files);
    }
    return files;
}

struct word_postings {
    char *word;
    posting_vector postings;
};

/* One question often asks for a word again, with other flags or between other words. */
struct known_postings {
    struct word_postings last, longest;
};

static void clear_known_postings(void *data)
{
    struct known_postings *known = data;
    g_free(known->last.word);
    g_free(known->longest.word);
    vector_release(&known->last.postings);
    vector_release(&known->longest.postings);
}

const posting_vector *snapshot_postings(struct snapshot *snapshot, const char *word, GError **error)
{
    static const struct cache_slot slot = {sizeof(struct known_postings), clear_known_postings};
    struct known_postings *known = snapshot_cache(snapshot_whole(snapshot), &slot);
    struct word_postings *last = &known->last;
    if (g_strcmp0(last->word, word) == 0)
        return &last->postings;
    if (g_strcmp0(known->longest.word, word) == 0)
        return &known->longest.postings;
    if (last->postings.count > known->longest.postings.count)
        *known = (struct known_postings){.last = known->longest, .longest = *last};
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
    const posting_vector *postings = snapshot_postings(snapshot, word, error);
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
    files_use_overlay(snapshot, "", word, flags, files);
    files_keep_admitted(snapshot, files);
    if (!ok)
        g_clear_pointer(&files, file_vector_free);
    return files;
}

/* The entry of the folder `prefix` that is `file`, or holds it. */
static struct indexed_file entry_of(struct snapshot *snapshot, const char *prefix,
                                    const struct indexed_file *file)
{
    const char *slash = strchr(file->path + strlen(prefix), '/');
    if (!slash)
        return *file;
    g_autofree char *subfolder = g_strndup(file->path, slash + 1 - file->path);
    return (struct indexed_file){.path = store_keep_path(snapshot_store(snapshot), subfolder)};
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
            break;
        const char *path = next->items[0].path;
        if (!snapshot_overlaid(snapshot, path)) {
            *vector_push(entries) = entry_of(snapshot, prefix, &next->items[0]);
            path = vector_last(entries)->path;
        }
        g_string_assign(from, path);
        if (g_str_has_suffix(path, "/"))
            from->str[from->len - 1]++;
        else
            g_string_append_c(from, 0);
    }
    g_autoptr(file_vector) others = snapshot_overlay_files(snapshot);
    VECTOR_FOREACH (const struct indexed_file, file, others)
        if (g_str_has_prefix(file->path, prefix))
            *vector_push(entries) = entry_of(snapshot, prefix, file);
    if (others->count)
        files_unite(entries);
    return g_steal_pointer(&entries);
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
    bool has_including = false, is_included = false;
    for (; filters && *filters; filters++) {
        if (**filters != '!') {
            has_including = true;
            is_included = is_included || path_filter_matches(*filters, path);
        } else if (path_filter_matches(*filters + 1, path)) {
            return false;
        }
    }
    return is_included || !has_including;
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
