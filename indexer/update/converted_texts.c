#include "update/converted_texts.h"

#include "store/records/text_record.h"
#include "update/pipeline.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static bool append(int *descriptor, const byte_vector *entry, GError **error)
{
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
    byte_vector packed = {0}, entry = {0};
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
        g_autofree char *path = g_build_filename(root, file->path, NULL);
        text_record_open(&text, slice_of_bytes(&packed));
        entry.count = 0;
        put_slice(&entry, slice_of(path));
        put_slice(&entry, text_record_range(&text, 0, (uint32_t)text.text.count));
        ok = append(descriptor, &entry, error);
    }
    text_record_release(&text);
    vector_release(&packed);
    vector_release(&entry);
    return ok;
}
