#include "update/listing.h"

#include "input/read.h"

#include <fcntl.h>
#include <stdlib.h>

enum { NEWEST_FILES = 256, NEWEST_BYTES = 32 << 20 };

int listed_file_compare(const void *a, const void *b)
{
    uint64_t left = ((const struct listed_file *)a)->path;
    uint64_t right = ((const struct listed_file *)b)->path;
    return (left > right) - (left < right);
}

const struct listed_file *listing_before(const struct tree_listing *listing, size_t index)
{
    return vector_search(&listing->old, &listing->files.items[index], listed_file_compare);
}

static uint64_t hash_stamp(struct stamp stamp, struct encoding encoding)
{
    return hash_mix_text(XXH3_64bits(&stamp, sizeof stamp), encoding.name ? encoding.name : "");
}

GBytes *listing_text(struct tree_listing *listing, size_t index)
{
    const struct tree_file *file = &listing->tree->files.items[index];
    struct listed_file *listed = &listing->files.items[index];
    g_autofree char *path = g_build_filename(listing->root, file->path, NULL);
    struct stamp stamp = {0};
    byte_vector read = {0};
    const char *problem = read_source_in(file->encoding.name, AT_FDCWD, path, file->is_link,
                                         listing->size_limit, &read, &stamp);
    g_autoptr(GBytes) bytes = g_bytes_new_take(read.items, read.count);
    g_autoptr(GBytes) converted = NULL;
    listed->stamp = hash_stamp(stamp, file->encoding);
    listed->text = 0;
    listed->is_converted = false;
    if (problem || read_convert(slice_of_gbytes(bytes), file->encoding.name, &converted))
        return NULL;
    GBytes *text = converted ? converted : bytes;
    struct content_hash hash = content_hash_of(slice_of_gbytes(text));
    listed->text = text_id_of(slice_of_hash(&hash));
    listed->is_converted = converted && !g_bytes_equal(converted, bytes);
    return g_bytes_ref(text);
}

static void read_if_unknown(struct tree_listing *listing, size_t index)
{
    if (listing->files.items[index].text == TEXT_UNREAD)
        g_bytes_unref(listing_text(listing, index));
}

void listing_read_all(struct tree_listing *listing)
{
    for (size_t i = 0; i < listing->files.count; i++)
        read_if_unknown(listing, i);
}

static int compare_ages(const void *a, const void *b, void *tree)
{
    const struct tree_file *files = ((const struct tree *)tree)->files.items;
    int64_t left = files[*(const uint32_t *)a].stamp.ctime;
    int64_t right = files[*(const uint32_t *)b].stamp.ctime;
    return (left < right) - (left > right);
}

static void read_newest(struct tree_listing *listing)
{
    u32_vector by_age = {0};
    for (size_t i = 0; i < listing->files.count; i++)
        *vector_push(&by_age) = (uint32_t)i;
    vector_sort_with(&by_age, compare_ages, listing->tree);
    int64_t bytes = 0;
    for (size_t i = 0; i < MIN(by_age.count, NEWEST_FILES) && bytes < NEWEST_BYTES; i++) {
        read_if_unknown(listing, by_age.items[i]);
        bytes += listing->files.items[by_age.items[i]].size;
    }
    vector_release(&by_age);
}

bool listing_start(struct tree_listing *listing, struct store *shard, GError **error)
{
    if (!shard_read_listing(shard, &listing->old, error))
        return false;
    vector_sort(&listing->old, listed_file_compare);
    VECTOR_FOREACH (const struct tree_file, file, &listing->tree->files) {
        struct listed_file *listed = vector_push(&listing->files);
        *listed = (struct listed_file){listing_path_hash(file->path),
                                       hash_stamp(file->stamp, file->encoding), file->stamp.size,
                                       file->problem ? 0 : TEXT_UNREAD, false};
        const struct listed_file *old = listing_before(listing, listing->files.count - 1);
        /* One with no text is tried again, since the cause may have passed. */
        if (!file->problem && old && old->stamp == listed->stamp && old->text)
            *listed = *old;
    }
    read_newest(listing);
    return true;
}

void listing_release(struct tree_listing *listing)
{
    vector_release(&listing->files);
    vector_release(&listing->old);
}

int64_t listing_digest(const struct tree_listing *listing)
{
    uint64_t hash = 0;
    VECTOR_FOREACH (const struct tree_file, file, &listing->tree->files) {
        hash = hash_mix_number(hash_mix_text(hash, file->path), file->stamp.size);
        hash = hash_mix_text(hash, file->problem ? file->problem : "");
        hash = hash_mix_text(hash, file->encoding.name ? file->encoding.name : "");
    }
    return (int64_t)hash;
}
