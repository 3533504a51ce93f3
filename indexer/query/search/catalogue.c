#include "query/search/catalogue.h"

#include "query/text/regex.h"
#include "snapshot/overlay.h"

#include <stdlib.h>

static const char peripheral_paths[] =
    "(?i:(?:^|[/_.-])(?:(?:unit|self|cc|g)?tests?|testing|testsuite|testdata|generated)[/_.-])"
    "|[a-z]Tests?\\.|\\.(?:pb|gen|tab|yy)\\.[^/]*$|(?:^|/)(?:gen/|moc_)";

static GMutex newest_lock;
static struct catalogue *newest_of_tree, *newest_of_revision;

static void mark_peripheral(struct catalogue *catalogue)
{
    struct regex *regex = regex_new(peripheral_paths, REGEX_BYTES, NULL, NULL);
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(0);
    catalogue->is_peripheral = g_new(bool, catalogue->count);
    for (uint32_t number = 0; number < catalogue->count; number++)
        catalogue->is_peripheral[number] =
            regex_matches(regex, matcher, slice_of(catalogue->files[number].path));
    regex_free(regex);
}

/* Ids are nearly consecutive, so their low bits spread them well. */
static void chain_by_content(struct catalogue *catalogue)
{
    size_t buckets = (size_t)1 << g_bit_storage(catalogue->count);
    catalogue->bucket_mask = (uint32_t)(buckets - 1);
    catalogue->buckets = memset(g_new(uint32_t, buckets), 0xff, buckets * sizeof(uint32_t));
    catalogue->next = g_new(uint32_t, catalogue->count);
    for (uint32_t number = 0; number < catalogue->count; number++) {
        uint32_t *bucket =
            &catalogue->buckets[catalogue->files[number].content & catalogue->bucket_mask];
        catalogue->next[number] = *bucket;
        *bucket = number;
    }
}

static struct catalogue *load(struct snapshot *snapshot, struct store_version version,
                              GError **error)
{
    /* Not snapshot_files, which sees only the chosen projects. */
    char past_all[NAME_MAX + 1];
    memset(past_all, 0xff, sizeof past_all);
    file_vector *list = store_files_between(snapshot_store(snapshot), slice_of(""),
                                            (struct slice){past_all, sizeof past_all}, -1, error);
    if (!list)
        return NULL;
    files_add_overlay(snapshot, list);
    struct catalogue *catalogue = g_atomic_rc_box_new(struct catalogue);
    *catalogue = (struct catalogue){.count = list->count,
                                    .files = list->items,
                                    .list = list,
                                    .paths = g_string_chunk_new(1 << 16),
                                    .version = version};
    VECTOR_FOREACH (struct indexed_file, file, list)
        file->path = g_string_chunk_insert(catalogue->paths, file->path);
    mark_peripheral(catalogue);
    chain_by_content(catalogue);
    return catalogue;
}

static bool is_behind(const struct catalogue *newest, const struct store_version *version)
{
    return newest && newest->version.inode == version->inode &&
           newest->version.generation > version->generation &&
           newest->version.finished >= version->finished;
}

struct catalogue *catalogue_get(struct snapshot *snapshot, GError **error)
{
    struct store_version version = store_version(snapshot_store(snapshot));
    if (snapshot_has_overlay(snapshot))
        return load(snapshot, version, error);
    /* Held while loading: whoever waits would only load the same again. */
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&newest_lock);
    struct catalogue **newest = version.revision ? &newest_of_revision : &newest_of_tree;
    if (*newest && memcmp(&(*newest)->version, &version, sizeof version) == 0)
        return g_atomic_rc_box_acquire(*newest);
    if (is_behind(*newest, &version))
        return load(snapshot, version, error);
    g_clear_pointer(newest, catalogue_unref);
    *newest = load(snapshot, version, error);
    return *newest ? g_atomic_rc_box_acquire(*newest) : NULL;
}

static void clear(void *data)
{
    struct catalogue *catalogue = data;
    file_vector_free(catalogue->list);
    g_string_chunk_free(catalogue->paths);
    g_free(catalogue->is_peripheral);
    g_free(catalogue->buckets);
    g_free(catalogue->next);
}

void catalogue_unref(struct catalogue *catalogue)
{
    if (catalogue)
        g_atomic_rc_box_release_full(catalogue, clear);
}

static int compare_with_path(const void *path, const void *file)
{
    return strcmp(path, ((const struct indexed_file *)file)->path);
}

uint32_t catalogue_find(const struct catalogue *catalogue, const char *path)
{
    const struct indexed_file *file =
        catalogue->count
            ? bsearch(path, catalogue->files, catalogue->count, sizeof *file, compare_with_path)
            : NULL;
    return file ? (uint32_t)(file - catalogue->files) : NONE;
}

/* How many paths sort before those that start with `prefix`, or with `is_past` before those after.
 */
static uint32_t count_before(const struct catalogue *catalogue, struct slice prefix, bool is_past)
{
    uint32_t low = 0, high = catalogue->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strncmp(catalogue->files[middle].path, prefix.data, prefix.length) < is_past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct file_span catalogue_span(const struct catalogue *catalogue, struct slice prefix)
{
    return (struct file_span){count_before(catalogue, prefix, false),
                              count_before(catalogue, prefix, true)};
}
