#include "snapshot/buffer.h"

#include "snapshot/files.h"
#include "snapshot/line_map.h"
#include "snapshot/snapshot_parts.h"
#include "snapshot/source_buffer.h"
#include "snapshot/source_parts.h"

#include <assert.h>

struct buffer {
    GString *text;
    char *path;                /* that it was last compared with; NULL since an edit */
    int64_t generation, mtime; /* likewise */
    uint64_t languages;        /* as buffer_new got them */
    enum language language;    /* what they change the file's language to, else LANGUAGE_TEXT */
    char *encoding;            /* of the stored file, or NULL */
    bool is_unsaved;
    struct unsaved_file unsaved;
};

struct buffer *buffer_new(uint64_t languages)
{
    struct buffer *buffer = g_new0(struct buffer, 1);
    buffer->text = g_string_new(NULL);
    buffer->languages = languages;
    buffer->unsaved.word_flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return buffer;
}

void buffer_free(struct buffer *buffer)
{
    if (!buffer)
        return;
    g_string_free(buffer->text, TRUE);
    g_free(buffer->path);
    g_free(buffer->encoding);
    vector_release(&buffer->unsaved.text);
    vector_release(&buffer->unsaved.analysis);
    vector_release(&buffer->unsaved.entity_table);
    g_hash_table_unref(buffer->unsaved.word_flags);
    g_free(buffer);
}

struct slice buffer_text(const struct buffer *buffer)
{
    return slice_of_string(buffer->text);
}

void buffer_edit(struct buffer *buffer, size_t start, size_t end, struct slice text)
{
    g_string_erase(buffer->text, (gssize)start, (gssize)(end - start));
    g_string_insert_len(buffer->text, (gssize)start, text.data, (gssize)text.length);
    g_clear_pointer(&buffer->path, g_free);
}

bool buffer_replace_by_saved(struct buffer *buffer, struct slice bytes)
{
    const char *encoding = encoding_choose(bytes, buffer->encoding);
    g_autoptr(GBytes) text = encoding ? encoding_decode(encoding, bytes, NULL) : NULL;
    if (encoding && !text)
        return false;
    buffer_edit(buffer, 0, buffer_text(buffer).length, text ? slice_of_gbytes(text) : bytes);
    return true;
}

/* Packs the uses of an entity that are on unchanged lines, at their new offsets. An edit elsewhere
 * may have made a local of the name, so a use that is now bound to one is dropped. */
static void carry_uses(const struct entity *entity, const line_map *map, struct source *edited,
                       byte_vector *packed)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits_of(edited, entity->name, hits);
    uint32_t previous = 0;
    struct reader reader = reader_of(entity->uses);
    for (struct entity_use use = {0}; entity_next_use(&reader, &use);) {
        struct entity_use moved = use;
        moved.offset = line_map_carry(map, use.offset);
        const struct hit *hit =
            vector_search(hits, &(struct hit){.offset = moved.offset}, hit_compare_offsets);
        if (moved.offset == NONE || (hit && hit->binding != NONE))
            continue;
        entity_put_use(packed, &moved, previous);
        previous = moved.offset;
    }
}

static void carry_entities(struct buffer *buffer, struct snapshot *edited_snapshot,
                           struct source *stored)
{
    g_autoptr(Source) edited = source_new();
    source_load(edited, edited_snapshot, &buffer->unsaved.file, NULL); /* reads only memory */
    g_autoptr(line_map) map = line_map_between(source_text(stored), buffer_text(buffer));
    byte_vector uses = {0};
    VECTOR_FOREACH (const struct entity, entity, &stored->precise.entities) {
        uses.count = 0;
        if (!entity->is_local)
            carry_uses(entity, map, edited, &uses);
        struct entity carried = *entity;
        carried.uses = slice_of_bytes(&uses);
        if (uses.count)
            entity_put(&buffer->unsaved.entity_table, &carried);
    }
    vector_release(&uses);
}

static bool add_buffer(struct snapshot *snapshot, const char *path, struct buffer *buffer,
                       struct source *stored, GError **error)
{
    g_autoptr(file_vector) found = snapshot_file(snapshot, path, error);
    if (!found)
        return false;
    int64_t mtime = found->count ? found->items->mtime : 0;
    bool is_current = g_strcmp0(buffer->path, path) == 0 && buffer->mtime == mtime &&
                      buffer->generation == snapshot_generation(snapshot);
    if (!is_current) {
        if (found->count && !source_load(stored, snapshot, found->items, error))
            return false;
        g_free(buffer->path);
        buffer->path = g_strdup(path);
        buffer->generation = snapshot_generation(snapshot);
        buffer->mtime = mtime;
        g_free(buffer->encoding);
        buffer->encoding = found->count ? g_strdup(source_encoding(stored).name) : NULL;
        buffer->language =
            source_buffer_override(snapshot, path, buffer_text(buffer), buffer->languages);
        buffer->is_unsaved = !found->count || buffer->language != LANGUAGE_TEXT ||
                             !slice_equal(source_text(stored), buffer_text(buffer));
    }
    if (buffer->is_unsaved)
        g_hash_table_insert(snapshot->unsaved, buffer->path, &buffer->unsaved);
    if (is_current || !buffer->is_unsaved)
        return true;

    struct unsaved_file *unsaved = &buffer->unsaved;
    g_hash_table_remove_all(unsaved->word_flags);
    unsaved->entity_table.count = 0;
    unsaved->file =
        (struct indexed_file){buffer->path, .size = (int64_t)buffer->text->len, .mtime = mtime};
    unsaved->file.language = pack_buffer(snapshot, path, buffer_text(buffer), buffer->language,
                                         &unsaved->text, &unsaved->analysis, unsaved->word_flags);
    if (found->count && stored->precise.entities.count)
        carry_entities(buffer, snapshot, stored);
    return true;
}

struct snapshot *snapshot_with_buffers(struct snapshot *snapshot, GHashTable *buffers,
                                       GError **error)
{
    assert(snapshot->whole == snapshot && !snapshot->unsaved && "buffers come first, and once");
    struct snapshot *edited = snapshot_derive(snapshot);
    edited->whole = edited;
    edited->unsaved = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Source) stored = source_new();
    bool ok = true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, buffers);
    for (void *path, *buffer; ok && g_hash_table_iter_next(&each, &path, &buffer);)
        ok = add_buffer(edited, path, buffer, stored, error);
    return ok ? edited : NULL;
}

file_vector *snapshot_unsaved_files(const struct snapshot *snapshot)
{
    file_vector *files = file_vector_new();
    g_autoptr(GList) all = snapshot->unsaved ? g_hash_table_get_values(snapshot->unsaved) : NULL;
    for (const GList *each = all; each; each = each->next)
        *vector_push(files) = ((const struct unsaved_file *)each->data)->file;
    files_sort(files);
    return files;
}
