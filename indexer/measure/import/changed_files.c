#include "measure/import/changed_files.h"

#include "snapshot/buffer.h"
#include "snapshot/files.h"
#include "snapshot/fresh.h"
#include "snapshot/narrowing.h"
#include "snapshot/overlay.h"
#include "snapshot/source.h"

struct changed_files {
    struct snapshot *indexed;
    int64_t measured_at;
    GHashTable *all;   /* owns each struct buffer, by path */
    GHashTable *taken; /* some of the same */
    char *warning;     /* that not all were found, or NULL */
};

static void free_buffer(void *buffer)
{
    buffer_free(buffer);
}

static bool is_indexed(const struct changed_files *changed, const char *path)
{
    g_autoptr(file_vector) found = snapshot_file(changed->indexed, path, NULL);
    return found && found->count > 0;
}

/* A fresh_question. By finding nothing, it has even a large tree compared whole. */
static bool copy_texts(struct snapshot *fresh, void *data)
{
    struct changed_files *changed = data;
    g_autoptr(file_vector) files = snapshot_overlay_files(fresh);
    g_autoptr(Source) source = source_new();
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        if (g_hash_table_contains(changed->all, file->path) ||
            !source_load_text(source, fresh, file, NULL))
            continue;
        struct buffer *buffer = buffer_new(0);
        char *path = g_strdup(file->path);
        buffer_edit(buffer, 0, 0, source_text(source));
        g_hash_table_insert(changed->all, path, buffer);
        if (file->mtime <= changed->measured_at || !is_indexed(changed, path))
            g_hash_table_insert(changed->taken, path, buffer);
    }
    return false;
}

struct changed_files *changed_files_new(struct snapshot *snapshot, int64_t measured_at)
{
    snapshot = snapshot_whole(snapshot);
    struct changed_files *changed = g_new(struct changed_files, 1);
    *changed = (struct changed_files){
        snapshot, measured_at, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_buffer),
        g_hash_table_new(g_str_hash, g_str_equal), NULL};
    changed->warning = snapshot_ask_fresh(snapshot, copy_texts, changed);
    return changed;
}

bool changed_files_are_all(const struct changed_files *changed)
{
    return !changed->warning;
}

void changed_files_free(struct changed_files *changed)
{
    g_hash_table_unref(changed->taken);
    g_hash_table_unref(changed->all);
    g_free(changed->warning);
    g_free(changed);
}

bool changed_files_switch(struct changed_files *changed, const char *path)
{
    void *kept_path, *buffer;
    if (!g_hash_table_lookup_extended(changed->all, path, &kept_path, &buffer) ||
        !is_indexed(changed, path))
        return false;
    if (!g_hash_table_remove(changed->taken, path))
        g_hash_table_insert(changed->taken, kept_path, buffer);
    return true;
}

struct snapshot *changed_files_apply(struct changed_files *changed, GError **error)
{
    return snapshot_with_buffers(changed->indexed, changed->taken, error);
}
