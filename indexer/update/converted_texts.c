#include "update/converted_texts.h"

#include "store/records/text_record.h"
#include "update/pipeline/pipeline.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static bool append(int *descriptor, const char *root, const char *path, struct slice text,
                   GError **error)
{
    g_autofree char *absolute = g_build_filename(root, path, NULL);
    g_autoptr(byte_vector) entry = byte_vector_new();
    put_slice(entry, slice_of(absolute));
    put_slice(entry, text);
    if (*descriptor < 0)
        *descriptor = memfd_create("sextant-texts", MFD_CLOEXEC);
    return (*descriptor >= 0 &&
            write(*descriptor, entry->items, entry->count) == (ssize_t)entry->count) ||
           fail(error, ERROR_FAILED, "cannot hold the converted files for the compiler: %s",
                g_strerror(errno));
}

bool converted_texts_open(struct store *store, const char *root, GHashTable *files, int *descriptor,
                          GError **error)
{
    byte_vector packed = {0};
    struct text_record text = {0};
    bool ok = true;
    *descriptor = -1;
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *value; ok && g_hash_table_iter_next(&each, NULL, &value);) {
        const struct file_state *file = value;
        if (!(file->analyser & ANALYSER_CONVERTED) ||
            !(ok = store_read_content(store, file->content, &packed, NULL, error)))
            continue;
        text_record_open(&text, slice_of_bytes(&packed));
        ok = append(descriptor, root, file->path,
                    text_record_range(&text, 0, (uint32_t)text.text.count), error);
    }
    text_record_release(&text);
    vector_release(&packed);
    return ok;
}

bool converted_texts_open_listed(struct tree_listing *listing, int *descriptor, GError **error)
{
    *descriptor = -1;
    for (size_t i = 0; i < listing->files.count; i++) {
        g_autoptr(GBytes) text =
            listing->files.items[i].is_converted ? listing_text(listing, i) : NULL;
        if (text && !append(descriptor, listing->root, listing->tree->files.items[i].path,
                            slice_of_gbytes(text), error))
            return false;
    }
    return true;
}
