#include "snapshot/buffer.h"

#include "snapshot/files.h"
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
    struct overlay_file unsaved;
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
    overlay_file_release(&buffer->unsaved);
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
        g_hash_table_insert(snapshot->overlay, buffer->path, &buffer->unsaved);
    if (is_current || !buffer->is_unsaved)
        return true;

    buffer->unsaved.file = (struct indexed_file){buffer->path, .mtime = mtime};
    overlay_file_pack(&buffer->unsaved, buffer_text(buffer),
                      buffer->language == LANGUAGE_TEXT
                          ? source_buffer_language(snapshot, path, buffer_text(buffer))
                          : buffer->language);
    if (found->count)
        overlay_file_carry_entities(&buffer->unsaved, stored);
    return true;
}

struct snapshot *snapshot_with_buffers(struct snapshot *snapshot, GHashTable *buffers,
                                       GError **error)
{
    assert(snapshot->whole == snapshot && !snapshot->overlay && "buffers come first, and once");
    struct snapshot *edited = snapshot_derive_overlay(snapshot);
    g_autoptr(Source) stored = source_new();
    bool ok = true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, buffers);
    for (void *path, *buffer; ok && g_hash_table_iter_next(&each, &path, &buffer);)
        ok = add_buffer(edited, path, buffer, stored, error);
    return ok ? edited : NULL;
}
