#include "update/shard_run.h"

#include "extract/analyser.h"
#include "update/guard.h"
#include "update/lock.h"
#include "update/run.h"
#include "update/shares.h"
#include "util/side_files.h"

#include <stdlib.h>

/* Costs are in bytes of source. Most of a unit's is in headers that nobody knows before it is
 * parsed, so all get the same for those. */
enum { FILE_COST = 1 << 10, FILE_SLACK = 64 << 10, UNIT_COST = 64 << 10 };

int64_t shard_program_digest(void)
{
    uint64_t hash = hash_mix_text(0, SEXTANT_VERSION);
    for (enum language language = 0; language < language_count; language++)
        hash = hash_mix_number(hash, analyser_identity(language, true));
    return (int64_t)hash;
}

bool shard_run_start(struct run *run, GError **error)
{
    run->shard = g_new0(struct shard_run, 1);
    struct shard_manifest *manifest = &run->shard->manifest;
    if (!shard_read_manifest(run->store, manifest, error))
        return false;
    manifest->place = run->request->shard;
    manifest->program_digest = shard_program_digest();
    manifest->commands_digest = 0;
    shard_write_manifest(run->store, manifest);
    return true;
}

void shard_run_free(struct shard_run *shard)
{
    if (!shard)
        return;
    g_free(shard->manifest.empty_projects);
    listing_release(&shard->listing);
    vector_release(&shard->share.files);
    g_free(shard);
}

/* Whether a file is a shard or an index, or belongs to one. Its lock is made before all else. */
static bool is_store_file(const char *root, const char *path)
{
    g_autofree char *absolute = g_build_filename(root, path, NULL);
    for (const char *const *suffix = side_suffixes; *suffix; suffix++) {
        if (!g_str_has_suffix(absolute, *suffix))
            continue;
        g_autofree char *owner = g_strndup(absolute, strlen(absolute) - strlen(*suffix));
        g_autofree char *lock = g_strconcat(owner, LOCK_SUFFIX, NULL);
        g_autofree char *holder = NULL;
        if (g_file_get_contents(lock, &holder, NULL, NULL) &&
            (!*holder || g_str_has_prefix(holder, LOCK_HOLDER_PREFIX)))
            return true;
    }
    return store_is_at(absolute, STORE_SHARD) || store_is_at(absolute, STORE_INDEX);
}

/* Other shards may be made beside this one, inside the tree, and no two runs would see them alike.
 */
static void drop_stores(struct run *run)
{
    const char *own = path_inside(run->setup.root, run->setup.index_path);
    if (own)
        VECTOR_KEEP(struct tree_file, file, &run->tree.files,
                    !slice_equal(path_folder(file->path), path_folder(own)) ||
                        !is_store_file(run->setup.root, file->path));
}

bool shard_run_divide_files(struct run *run, GError **error)
{
    struct shard_run *shard = run->shard;
    drop_stores(run);
    share_item_vector items = {0};
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        *vector_push(&items) = (struct share_item){file->path, FILE_COST + file->stamp.size, false};
    shares_divide(&items, shard->manifest.place, FILE_SLACK);
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i].is_ours)
            *vector_push(&shard->share.files) = run->tree.files.items[i];
    vector_release(&items);
    shard->listing = (struct tree_listing){.tree = &run->tree,
                                           .root = run->setup.root,
                                           .size_limit = run_setting(run, SETTING_MAX_FILE_SIZE)};
    g_free(shard->manifest.empty_projects);
    shard->manifest.empty_projects = run_setting(run, SETTING_PROJECTS)
                                         ? guard_empty_projects(run->setup.root, &run->tree)
                                         : NULL;
    return listing_start(&shard->listing, run->store, error);
}

/* Paths outside the tree may differ from machine to machine, so they are left out. */
static uint64_t mix_command(uint64_t hash, const struct compile_command *command, const char *root)
{
    hash = hash_mix_number(hash_mix_text(hash, command->path), command->is_guess);
    for (char **flag = command->flags; *flag; flag++) {
        const char *inside = **flag == '/' ? path_inside(root, *flag) : NULL;
        hash = inside ? hash_mix_text(hash, inside)
                      : XXH3_64bits_withSeed(*flag, strcspn(*flag, "/"), hash);
    }
    return hash;
}

static bool keep_command(struct compile_command *command, bool is_kept)
{
    if (!is_kept)
        compile_command_clear(command);
    return is_kept;
}

void shard_run_divide_commands(struct shard_run *shard, compile_command_vector *commands,
                               const char *version)
{
    const struct tree_listing *listing = &shard->listing;
    share_item_vector items = {0};
    uint64_t hash = hash_mix_text(0, version);
    VECTOR_FOREACH (const struct compile_command, command, commands) {
        const struct tree_file *source = tree_find(listing->tree, command->path);
        hash = mix_command(hash, command, listing->root);
        *vector_push(&items) = (struct share_item){
            command->path, UNIT_COST + (source ? source->stamp.size : 0), false};
    }
    shard->manifest.commands_digest = (int64_t)hash;
    shares_divide(&items, shard->manifest.place, UNIT_COST);
    VECTOR_KEEP(struct compile_command, command, commands,
                keep_command(command, items.items[command - commands->items].is_ours));
    vector_release(&items);
}

static void narrow_to(struct readers *readers, const char *path, const char *root)
{
    g_autofree char *absolute = g_canonicalize_filename(path, root);
    if (g_file_test(absolute, G_FILE_TEST_EXISTS))
        *readers = readers_common(*readers, readers_of_path(absolute, NULL));
}

/* A private folder that holds both the shard and a source is passed over when permissions are
 * compared. The merged index may be outside that folder. */
static struct readers readers_elsewhere(const struct run *run, const struct unit_table *unit_table)
{
    const char *root = run->setup.root;
    struct readers readers = readers_of_path(root, NULL);
    g_autofree char *folder = g_path_get_dirname(run->setup.index_path);
    if (readers_of_path(folder, NULL).class == READERS_ALL)
        return readers;
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        if (!file->problem && run_setting(run, SETTING_FOLLOW_LINKS))
            narrow_to(&readers, file->path, root);
    const char *const *database = settings_list(&run->setup.settings, SETTING_COMPILE_COMMANDS);
    for (; database && *database; database++)
        narrow_to(&readers, *database, root);
    VECTOR_FOREACH (const struct unit_input, input, &unit_table->inputs)
        if (input->hash && input->hash != HASH_PRIVATE && g_path_is_absolute(input->path))
            narrow_to(&readers, input->path, root);
    return readers;
}

static bool has_lost_file_to_other_share(const struct run *run)
{
    VECTOR_FOREACH (const char *, path, &run->publication.removed)
        if (tree_find(&run->tree, *path) && !tree_find(&run->shard->share, *path))
            return true;
    return false;
}

void shard_run_complete(struct run *run, const struct unit_table *unit_table)
{
    struct shard_manifest *manifest = &run->shard->manifest;
    manifest->files_digest = listing_digest(&run->shard->listing);
    manifest->readers = run->admitted_readers;
    manifest->readers_elsewhere = readers_elsewhere(run, unit_table);
    manifest->purges += run->publication.must_purge;
    /* This shard would not notice if that file were left out later. The index will. */
    run->publication.must_purge |= has_lost_file_to_other_share(run);
    shard_write_manifest(run->store, manifest);
    shard_write_listing(run->store, &run->shard->listing.files);
}
