#include "store/remembered.h"
#include "update/merge/merge_parts.h"
#include "util/parallel.h"
#include "util/side_files.h"

#include <stdlib.h>

enum { MISSING_SHOWN = 10 };

/* A pattern such as shards/?* also matches the lock beside each shard. */
static bool is_lock_of_another(const char *name, const char *const *names)
{
    if (!g_str_has_suffix(name, LOCK_SUFFIX))
        return false;
    g_autofree char *owner = g_strndup(name, strlen(name) - strlen(LOCK_SUFFIX));
    return g_strv_contains(names, owner);
}

static bool open_shard(struct shard *shard, GError **error)
{
    struct setup *setup = &shard->setup;
    bool ok = (shard->store = shard_open(shard->name, error)) &&
              shard_read_manifest(shard->store, &shard->manifest, error) &&
              (setup->root = store_root(shard->store, error)) &&
              store_saved_settings(shard->store, &setup->saved_settings, error) &&
              (shard->heads = store_heads(shard->store, error)) &&
              (shard->readers = store_readers(shard->store, error));
    saved_settings_settle(&setup->saved_settings, &setup->settings);
    return ok;
}

static int compare_numbers(const void *a, const void *b)
{
    return (int)((const struct shard *)a)->manifest.place.number -
           (int)((const struct shard *)b)->manifest.place.number;
}

static bool check_none_missing(const struct shard_set *set, unsigned count, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned missing = 0;
    for (unsigned number = 1; number <= count; number++) {
        size_t at = number - 1 - missing;
        if ((at >= set->shards.count || set->shards.items[at].manifest.place.number != number) &&
            ++missing <= MISSING_SHOWN)
            g_string_append_printf(list, "%s%u/%u", list->len ? ", " : "", number, count);
    }
    if (missing > MISSING_SHOWN)
        g_string_append_printf(list, " and %u more", missing - MISSING_SHOWN);
    return !missing ||
           fail(error, ERROR_INVALID,
                missing == 1 ? "shard %s is missing" : "shards %s are missing", list->str);
}

static bool check_places(const struct shard_set *set, GError **error)
{
    const struct shard *first = set->shards.items;
    for (const struct shard *shard = first + 1; shard < first + set->shards.count; shard++) {
        struct shard_place place = shard->manifest.place;
        if (place.count != first->manifest.place.count)
            return fail(error, ERROR_INVALID, "%s is shard %u/%u, but %s is shard %u/%u",
                        shard->name, place.number, place.count, first->name,
                        first->manifest.place.number, first->manifest.place.count);
        if (place.number == shard[-1].manifest.place.number)
            return fail(error, ERROR_INVALID, "shard %u/%u is given twice: as %s and as %s",
                        place.number, place.count, shard[-1].name, shard->name);
    }
    return check_none_missing(set, first->manifest.place.count, error);
}

/* What is read of a shard on a thread of its own. */
struct shard_reading {
    struct shard *shard;
    file_state_vector files;
    GError *error;
};

static void read_shard(size_t index, void *readings)
{
    struct shard_reading *reading = (struct shard_reading *)readings + index;
    struct shard *shard = reading->shard;
    GError **error = &reading->error;
    shard->strings = g_string_chunk_new(1 << 16);
    if (shard_verify(shard->store, error) &&
        shard_read_contents(shard->store, &shard->contents, error) &&
        shard_read_revisions(shard->store, &shard->revisions, shard->strings, error))
        writer_current_files(shard->store, &reading->files, shard->strings, error);
}

/* Of several failures, gives the first shard's. */
static bool read_shards(struct shard_set *set, GError **error)
{
    VECTOR(struct shard_reading) readings = {0};
    VECTOR_FOREACH (struct shard, shard, &set->shards)
        *vector_push(&readings) = (struct shard_reading){.shard = shard};
    parallel_for(readings.count, 0, read_shard, readings.items);
    bool ok = true;
    VECTOR_FOREACH (struct shard_reading, reading, &readings) {
        if (ok && reading->error) {
            g_propagate_error(error, g_steal_pointer(&reading->error));
            ok = false;
        }
        g_clear_error(&reading->error);
        VECTOR_FOREACH (const struct file_state, file, &reading->files)
            *vector_push(&set->files) =
                (struct shard_file){*file, reading->shard,
                                    shard_content_find(&reading->shard->contents, file->content)};
        vector_release(&reading->files);
    }
    vector_release(&readings);
    return ok;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const struct shard_file *)a)->state.path,
                  ((const struct shard_file *)b)->state.path);
}

bool shard_set_open(struct shard_set *set, const char *const *names, GError **error)
{
    set->strings = g_string_chunk_new(1 << 16);
    for (const char *const *name = names; *name; name++) {
        if (is_lock_of_another(*name, names))
            continue;
        struct shard *shard = vector_push(&set->shards);
        *shard = (struct shard){.name = *name};
        if (!open_shard(shard, error))
            return false;
    }
    vector_sort(&set->shards, compare_numbers);
    if (!check_places(set, error) || !read_shards(set, error))
        return false;
    vector_sort(&set->files, compare_files);
    return true;
}

void shard_set_release(struct shard_set *set)
{
    VECTOR_FOREACH (struct shard, shard, &set->shards) {
        store_close(shard->store);
        g_free(shard->manifest.empty_projects);
        setup_clear(&shard->setup);
        g_free(shard->heads);
        g_free(shard->readers);
        vector_release(&shard->contents);
        revision_changes_release(&shard->revisions);
        g_clear_pointer(&shard->strings, g_string_chunk_free);
    }
    vector_release(&set->shards);
    vector_release(&set->files);
    g_clear_pointer(&set->strings, g_string_chunk_free);
}

const struct shard_file *shard_set_file(const struct shard_set *set, const char *path)
{
    return vector_search(&set->files, &(struct shard_file){.state.path = path}, compare_files);
}

int64_t shard_file_text(const struct shard_file *file)
{
    return file && file->content ? text_id_of(slice_of_hash(&file->content->content.hash)) : 0;
}
