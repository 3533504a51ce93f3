#include "snapshot/overlay.h"

#include "snapshot/snapshot_parts.h"

void overlay_file_release(struct overlay_file *file)
{
    vector_release(&file->text);
    vector_release(&file->analysis);
    vector_release(&file->entity_table);
    g_clear_pointer(&file->word_flags, g_hash_table_unref);
}

static void copy_entry(void *path, void *file, void *table)
{
    g_hash_table_insert(table, path, file);
}

struct snapshot *snapshot_derive_overlay(struct snapshot *snapshot)
{
    struct snapshot *whole = snapshot_derive(snapshot->whole);
    whole->whole = whole;
    g_clear_pointer(&whole->overlay, g_hash_table_unref);
    whole->overlay = g_hash_table_new(g_str_hash, g_str_equal);
    if (snapshot->overlay)
        g_hash_table_foreach(snapshot->overlay, copy_entry, whole->overlay);
    if (snapshot->whole == snapshot)
        return whole;
    struct snapshot *narrowed = snapshot_derive(whole);
    narrowed->prefixes = g_strdupv(snapshot->prefixes);
    narrowed->languages = snapshot->languages;
    return narrowed;
}

const struct overlay_file *snapshot_overlaid(const struct snapshot *snapshot, const char *path)
{
    return snapshot->overlay ? g_hash_table_lookup(snapshot->overlay, path) : NULL;
}

const struct overlay_file *snapshot_check(struct snapshot *snapshot,
                                          const struct indexed_file *file)
{
    const struct overlay_file *other = snapshot_overlaid(snapshot, file->path);
    struct file_checker *checker = snapshot->checker;
    return other || !checker ? other : checker->check(checker, snapshot, file, false);
}

struct snapshot *snapshot_check_files(struct snapshot *snapshot, const file_vector *files)
{
    struct file_checker *checker = snapshot->checker;
    struct snapshot *checked = snapshot;
    for (size_t i = 0; checker && i < files->count; i++) {
        const struct indexed_file *file = &files->items[i];
        const struct overlay_file *changed = snapshot_overlaid(snapshot, file->path)
                                                 ? NULL
                                                 : checker->check(checker, snapshot, file, true);
        if (changed && checked == snapshot)
            checked = snapshot_derive_overlay(snapshot);
        if (changed)
            g_hash_table_insert(checked->overlay,
                                (char *)store_keep_path(snapshot_store(snapshot), file->path),
                                (void *)changed);
    }
    return checked;
}

bool snapshot_has_overlay(const struct snapshot *snapshot)
{
    return snapshot->overlay && g_hash_table_size(snapshot->overlay) > 0;
}

file_vector *snapshot_overlay_files(const struct snapshot *snapshot)
{
    file_vector *files = file_vector_new();
    files_add_overlay(snapshot, files);
    return files;
}

void files_use_overlay(const struct snapshot *snapshot, const char *prefix, const char *word,
                       unsigned flags, file_vector *files)
{
    if (!snapshot_has_overlay(snapshot))
        return;
    VECTOR_KEEP(struct indexed_file, file, files, !snapshot_overlaid(snapshot, file->path));
    GHashTableIter each;
    g_hash_table_iter_init(&each, snapshot->overlay);
    for (struct overlay_file *other; g_hash_table_iter_next(&each, NULL, (void **)&other);) {
        if (other->is_gone)
            continue;
        struct indexed_file file = other->file;
        file.flags = word ? GPOINTER_TO_UINT(g_hash_table_lookup(other->word_flags, word)) : 0;
        if (g_str_has_prefix(file.path, prefix) && (!word || (file.flags & flags)))
            *vector_push(files) = file;
    }
    files_sort(files);
}

void files_add_overlay(const struct snapshot *snapshot, file_vector *files)
{
    files_use_overlay(snapshot, "", NULL, 0, files);
}

void snapshot_overlay_words(const struct snapshot *snapshot,
                            void (*visit)(const char *word, const struct indexed_file *file,
                                          void *data),
                            void *data)
{
    g_autoptr(file_vector) files = snapshot_overlay_files(snapshot);
    VECTOR_FOREACH (struct indexed_file, file, files) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, snapshot_overlaid(snapshot, file->path)->word_flags);
        for (void *word, *flags; g_hash_table_iter_next(&each, &word, &flags);) {
            file->flags = GPOINTER_TO_UINT(flags);
            visit(word, file, data);
        }
    }
}
