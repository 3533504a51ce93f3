/* The root, settings and readers that the merged index gets. */
#include "input/excludes.h"
#include "store/remembered.h"
#include "update/guard.h"
#include "update/merge/merge_parts.h"

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* The first that was made at `root`, or with NULL at a root that this machine has too; or NULL. */
static const struct shard *shard_at(const struct shard_set *set, const char *root)
{
    VECTOR_FOREACH (const struct shard, shard, &set->shards)
        if (root ? strcmp(shard->setup.root, root) == 0 : is_folder(shard->setup.root))
            return shard;
    return NULL;
}

/* Another root may be another mount of the same tree. It is if most of the paths are the same. */
static bool is_same_tree(const struct merge *merge, const char *root)
{
    size_t shared = 0;
    VECTOR_FOREACH (const struct file_state, file, &merge->known)
        shared += shard_set_file(&merge->set, file->path) != NULL;
    return shard_at(&merge->set, root) || shared * 2 >= merge->known.count;
}

/* `old` is the index's root, or NULL. */
static bool settle_root(struct merge *merge, const char *old, GError **error)
{
    struct setup *setup = &merge->setup;
    const struct shard *first = merge->set.shards.items;
    bool stays = old && is_same_tree(merge, old) && (!setup->root || strcmp(setup->root, old) == 0);
    if (old && !stays && !merge->request->force)
        return fail(error, ERROR_INVALID,
                    "%s is an index of %s, but %s is a shard of %s; use --force to change its root",
                    setup->index_path, old, first->name,
                    setup->root && strcmp(setup->root, old) != 0 ? setup->root : first->setup.root);
    const struct shard *local = shard_at(&merge->set, NULL);
    if (!setup->root)
        setup->root = g_strdup(stays ? old : (local ? local : first)->setup.root);
    return true;
}

/* The caller owns the result. */
static char *moved(const char *path, const char *from, const char *to)
{
    const char *inside = path ? path_inside(from, path) : NULL;
    return inside ? g_build_filename(to, inside, NULL) : g_strdup(path);
}

static void move_settings(struct settings *to, const char *new_root, const struct settings *from,
                          const char *old_root)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        bool is_path = setting_specs[setting].type == TYPE_PATH;
        for (const char *const *value = settings_list(from, setting); value && *value; value++) {
            g_autofree char *here = moved(*value, old_root, new_root);
            settings_set(to, setting, is_path ? here : *value, new_root, NULL);
            /* A pattern that starts with the root's path may also be meant from the root. */
            if (setting == SETTING_EXCLUDE && strcmp(here, *value) != 0)
                settings_set(to, setting, here, new_root, NULL);
        }
    }
}

static void settle_settings(struct merge *merge)
{
    struct setup *setup = &merge->setup;
    const struct shard *local = shard_at(&merge->set, setup->root);
    const struct setup *model = &(local ? local : merge->set.shards.items)->setup;
    struct saved_settings *saved = &setup->saved_settings;
    move_settings(&saved->configured, setup->root, &model->saved_settings.configured, model->root);
    move_settings(&saved->given, setup->root, &model->saved_settings.given, model->root);
    saved->file = moved(model->saved_settings.file, model->root, setup->root);
    saved->is_named = model->saved_settings.is_named;
    saved_settings_settle(saved, &setup->settings);
}

/* A run would go on with a setting that it is not given again, and leave out what that did. */
static bool check_none_forgotten(const struct merge *merge, GError **error)
{
    struct saved_settings old = {0};
    bool ok = store_saved_settings(merge->index, &old, error);
    for (enum setting setting = 0; ok && setting < SETTING_COUNT; setting++) {
        bool lasts = old.given.values[setting] ||
                     (old.configured.values[setting] && !merge->setup.saved_settings.file);
        if (lasts && setting != SETTING_MEMORY && !merge->setup.settings.values[setting])
            ok = fail(error, ERROR_INVALID,
                      "%s remembers the setting '%s', but %s was made without it; make the shards "
                      "with it, or use --force to forget it",
                      merge->setup.index_path, setting_specs[setting].key,
                      merge->set.shards.items->name);
    }
    saved_settings_clear(&old);
    return ok;
}

/* A pattern that starts with this machine's path of the root matched nothing on the others. */
static bool check_excludes(const struct merge *merge, GError **error)
{
    const struct setup *setup = &merge->setup;
    if (shard_at(&merge->set, setup->root))
        return true;
    struct excludes *excludes =
        excludes_new(settings_list(&setup->settings, SETTING_EXCLUDE), setup->root, false);
    bool ok = true;
    VECTOR_FOREACH (const struct shard_file, file, &merge->set.files)
        if (ok && file->content && excludes_cover(excludes, file->state.path))
            ok = fail(error, ERROR_INVALID,
                      "%s has %s, which an exclude pattern leaves out under %s; write the pattern "
                      "relative to the root",
                      file->shard->name, file->state.path, setup->root);
    excludes_free(excludes);
    return ok;
}

static bool check_not_emptied(const struct merge *merge, GError **error)
{
    bool has_files = false, had_files = false;
    VECTOR_FOREACH (const struct shard_file, file, &merge->set.files)
        has_files |= file->content != NULL;
    VECTOR_FOREACH (const struct file_state, file, &merge->known)
        had_files |= file->content != 0;
    const struct shard *first = merge->set.shards.items;
    return (has_files || !had_files ||
            fail(error, ERROR_FAILED,
                 "%s and the other shards have no files; the index is left as it was; use --force "
                 "to empty it",
                 first->name)) &&
           guard_check_empty_projects(first->manifest.empty_projects, &merge->known, error);
}

static struct readers readers_of_shard(const struct shard *shard, const char *index_path)
{
    const struct shard_manifest *manifest = &shard->manifest;
    const char *root = shard->setup.root;
    /* The folder that hides the tree may hide the index as well. */
    bool is_all_of_root = is_folder(root) &&
                          readers_include(manifest->readers_elsewhere, readers_of_path(root, NULL));
    return readers_common(manifest->readers, is_all_of_root ? readers_of_path(root, index_path)
                                                            : manifest->readers_elsewhere);
}

/* A new index is made private enough. One that is in use is not taken from its readers. */
static bool settle_readers(struct merge *merge, GError **error)
{
    const char *index_path = merge->setup.index_path;
    merge->allowed = ALL_READERS;
    VECTOR_FOREACH (const struct shard, shard, &merge->set.shards) {
        struct readers readers = readers_of_shard(shard, index_path);
        if (is_folder(merge->setup.root))
            readers = readers_common(readers, readers_of_path(merge->setup.root, index_path));
        if (merge->index && !readers_include(readers, readers_of_copy(index_path)))
            return fail(error, ERROR_INVALID,
                        "%s or its tree is more private than %s; make the index as private, or the "
                        "shard again for all the index's readers",
                        shard->name, index_path);
        merge->allowed = readers_common(merge->allowed, readers);
    }
    return true;
}

bool merge_settle_target(struct merge *merge, GError **error)
{
    g_autofree char *old_root = merge->index ? store_root(merge->index, error) : NULL;
    if ((merge->index && !old_root) || !settle_root(merge, old_root, error))
        return false;
    settle_settings(merge);
    return check_excludes(merge, error) && settle_readers(merge, error) &&
           (!merge->index || merge->request->force ||
            (check_none_forgotten(merge, error) && check_not_emptied(merge, error)));
}

bool merge_withholds(const struct merge *merge, struct excludes *excludes, const char *path)
{
    g_autofree char *above = g_strdup(path);
    for (char *end = above + strlen(above); end; end = strrchr(above, '/')) {
        *end = 0;
        const struct shard_file *file = shard_set_file(&merge->set, above);
        if (file && problem_withholds(file->state.problem))
            return true;
    }
    return excludes_cover(excludes, path);
}
