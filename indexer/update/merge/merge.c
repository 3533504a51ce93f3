#include "update/merge/merge.h"

#include "input/excludes.h"
#include "update/changes.h"
#include "update/lock.h"
#include "update/merge/merge_parts.h"
#include "update/protection.h"

#include <stdlib.h>
#include <unistd.h>

static bool copy_contents(struct merge *merge, GError **error)
{
    struct update_progress progress = {.files_total = (int64_t)merge->set.files.count,
                                       .bytes_total = (int64_t)merge->set.shards.count};
    VECTOR_FOREACH (struct shard, shard, &merge->set.shards) {
        if (!shard_copy_contents(merge->index, shard->store, &shard->contents, error))
            return false;
        if (merge->replacement)
            replacement_start_sync(merge->replacement);
        progress.files_done = progress.files_total * ++progress.bytes_done / progress.bytes_total;
        merge->request->on_progress(&progress, merge->request->data);
    }
    return true;
}

/* A shard's stamp may be another machine's. One that is true here spares readers a read. */
static bool has_local_stamp(const struct merge *merge, const struct file_state *old,
                            const struct file_state *now)
{
    if (!old || old->content != now->content || stamp_equal(old->stamp, now->stamp))
        return false;
    g_autofree char *path = g_build_filename(merge->setup.root, old->path, NULL);
    struct stat status;
    return stat(path, &status) == 0 && stamp_equal(old->stamp, stamp_of(&status));
}

/* Returns whether it kept any stamp of the index's. */
static bool compare_files(struct merge *merge)
{
    bool has_kept = false;
    file_state_vector files = {0};
    VECTOR_FOREACH (const struct shard_file, file, &merge->set.files) {
        struct file_state *now = vector_push(&files);
        *now = file->state;
        now->content = file->content ? file->content->merged_id : 0;
        const struct file_state *old = file_state_find(&merge->known, now->path);
        if (has_local_stamp(merge, old, now)) {
            now->stamp = old->stamp;
            has_kept = true;
        }
    }
    changes_compare(&merge->known, &files, &merge->publication);
    vector_release(&files);
    return has_kept;
}

/* As store_readers gives them, if every stamp was admitted for the same ones; else NULL. */
static const char *common_readers(const struct shard_set *set, const char *of_kept_stamps)
{
    const char *readers = of_kept_stamps ? of_kept_stamps : set->shards.items->readers;
    VECTOR_FOREACH (const struct shard, shard, &set->shards)
        if (strcmp(shard->readers, readers) != 0)
            return NULL;
    return readers;
}

static bool is_in_shards(const char *path, const void *set)
{
    return shard_set_file(set, path) != NULL;
}

static int64_t purges_of(const struct shard_set *set)
{
    int64_t purges = 0;
    VECTOR_FOREACH (const struct shard, shard, &set->shards)
        purges += shard->manifest.purges;
    return purges;
}

/* The tree may be elsewhere, and the shards newer than the rule, so no one sign is enough. */
static bool drops_secret(const struct merge *merge, struct excludes *excludes)
{
    int64_t purges = purges_of(&merge->set);
    if (merge->known.count && purges && purges != index_merged_purges(merge->index))
        return true;
    if (!merge->publication.report.removed)
        return false;
    VECTOR_FOREACH (const struct file_state, file, &merge->known)
        if (file->content && !is_in_shards(file->path, &merge->set) &&
            merge_withholds(merge, excludes, file->path))
            return true;
    return changes_drop_secret(merge->setup.root, &merge->known, is_in_shards, &merge->set);
}

static bool publish(struct merge *merge, int64_t started, GError **error)
{
    struct publication *publication = &merge->publication;
    const struct setup *setup = &merge->setup;
    const struct shard *first = merge->set.shards.items;
    g_autofree char *warnings = store_warnings(first->store, error);
    g_autofree char *old_readers = warnings ? store_readers(merge->index, error) : NULL;
    if (!old_readers || !copy_contents(merge, error))
        return false;
    *publication = (struct publication){.root = setup->root,
                                        .saved_settings = &setup->saved_settings,
                                        .heads = first->heads,
                                        .warnings = warnings,
                                        .is_whole = true};
    bool has_kept_stamps = compare_files(merge);
    publication->readers = common_readers(&merge->set, has_kept_stamps ? old_readers : NULL);
    struct excludes *excludes =
        excludes_new(settings_list(&setup->settings, SETTING_EXCLUDE), setup->root,
                     !settings_number(&setup->settings, SETTING_DOTFILES));
    publication->must_purge |= drops_secret(merge, excludes);
    struct unit_table unit_table = {0};
    bool ok = merge_units(merge, &unit_table, error) && merge_revisions(merge, excludes, error);
    publication->report.finished = g_get_real_time() / G_USEC_PER_SEC;
    publication->report.duration_ms = (g_get_monotonic_time() - started) / 1000;
    ok = ok && writer_publish(merge->index, publication, error);
    unit_table_release(&unit_table);
    excludes_free(excludes);
    return ok;
}

static bool tidy(struct merge *merge, GError **error)
{
    bool purges = writer_must_purge(merge->index);
    if ((purges && !writer_purge(merge->index, error)) ||
        !index_set_merged_purges(merge->index, purges_of(&merge->set), error) ||
        !writer_tidy_merged(merge->index, merge->set.shards.count, error))
        return false;
    if (purges && writer_log_remains(merge->index))
        merge->request->on_warning(PURGE_WAITS_WARNING, true, merge->request->data);
    return true;
}

static bool merge_into_new(struct merge *merge, int64_t started, struct index_status *status,
                           GError **error)
{
    merge->allowed.owner = geteuid();
    merge->replacement =
        replacement_new(merge->setup.index_path, merge->allowed, REPLACE_DATABASE_IN_TURN, error);
    if (!merge->replacement)
        return false;
    merge->index = writer_open_unlogged(merge->replacement, error);
    bool ok = merge->index && publish(merge, started, error) && tidy(merge, error) &&
              store_status(merge->index, status, error);
    ok = writer_close_unlogged(g_steal_pointer(&merge->index), merge->replacement, ok, error);
    g_clear_pointer(&merge->replacement, replacement_free);
    /* Readers who may not write need the side files that this makes. */
    return ok && (merge->index = writer_open(merge->setup.index_path, STORE_INDEX, error)) &&
           protection_narrow(merge->setup.index_path, merge->allowed, error);
}

static bool merge_into_old(struct merge *merge, int64_t started, struct index_status *status,
                           GError **error)
{
    if (!publish(merge, started, error))
        return false;
    if (tidy(merge, error))
        return store_status(merge->index, status, error);
    g_prefix_error(error, "the merge is published, but its clean-up failed: ");
    return false;
}

/* Leaves `index` NULL unless a run has published one. With `force`, a damaged one counts as none.
 */
static bool open_old(struct merge *merge, GError **error)
{
    const char *path = merge->setup.index_path;
    if (!store_is_at(path, STORE_INDEX) ||
        (merge->request->force && setup_is_damaged(&merge->setup, "/")))
        return true;
    merge->index = writer_open(path, STORE_INDEX, error);
    if (!merge->index)
        return false;
    if (store_generation(merge->index) > 0)
        return writer_current_files(merge->index, &merge->known, merge->set.strings, error);
    g_clear_pointer(&merge->index, store_close);
    return true;
}

bool merge_run(const struct update_request *request, const char *const *shards,
               struct index_status *status, GError **error)
{
    int64_t started = g_get_monotonic_time();
    struct merge merge = {.request = request};
    int lock = shard_set_open(&merge.set, shards, error) && shards_agree(&merge.set, error) &&
                       setup_prepare(&merge.setup, request, error)
                   ? lock_acquire(merge.setup.index_path, request->wait, error)
                   : -1;
    bool ok = lock >= 0 && open_old(&merge, error) && merge_settle_target(&merge, error) &&
              (merge.index ? merge_into_old : merge_into_new)(&merge, started, status, error);
    store_close(merge.index);
    publication_release(&merge.publication);
    vector_release(&merge.known);
    shard_set_release(&merge.set);
    update_unlock(request, merge.setup.index_path, lock, ok);
    setup_clear(&merge.setup);
    return ok;
}
