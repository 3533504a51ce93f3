/* Whether shards belong together. What differs between machines does not count: the root's path,
 * stamps, and how much memory a run may take. */
#include "update/listing.h"
#include "update/merge/merge_parts.h"
#include "update/shard_run.h"

#include <stdlib.h>

#define AGAIN "; bring both to one state of the tree, and make the older again"

/* Whether two shards are alike in one respect. */
typedef bool shard_likeness(const struct shard *a, const struct shard *b);

/* A pattern may start with the root's path. */
static bool values_agree(const struct shard *a, const char *left, const struct shard *b,
                         const char *right)
{
    const char *inside = path_inside(a->setup.root, left);
    return strcmp(left, right) == 0 ||
           (inside && g_strcmp0(inside, path_inside(b->setup.root, right)) == 0);
}

static bool setting_agrees(const struct shard *a, const struct shard *b, enum setting setting)
{
    const struct settings *left = &a->setup.settings, *right = &b->setup.settings;
    enum setting_type type = setting_specs[setting].type;
    /* Paths and flags may differ with the mounts. What comes of them is in the digests. */
    if (!setting_specs[setting].is_remembered || setting == SETTING_MEMORY || type == TYPE_PATH ||
        type == TYPE_TEXT)
        return true;
    if (type != TYPE_LIST)
        return settings_number(left, setting) == settings_number(right, setting);
    const char *const *ours = settings_list(left, setting);
    const char *const *theirs = settings_list(right, setting);
    for (; ours && theirs && *ours && *theirs; ours++, theirs++)
        if (!values_agree(a, *ours, b, *theirs))
            return false;
    return !(ours && *ours) && !(theirs && *theirs);
}

/* SETTING_COUNT if there is none. */
static enum setting differing_setting(const struct shard *a, const struct shard *b)
{
    enum setting setting = 0;
    while (setting < SETTING_COUNT && setting_agrees(a, b, setting))
        setting++;
    return setting;
}

static bool have_same_settings(const struct shard *a, const struct shard *b)
{
    return differing_setting(a, b) == SETTING_COUNT;
}

static bool have_same_files(const struct shard *a, const struct shard *b)
{
    return a->manifest.files_digest == b->manifest.files_digest;
}

static bool have_same_heads(const struct shard *a, const struct shard *b)
{
    return strcmp(a->heads, b->heads) == 0;
}

static bool have_same_commands(const struct shard *a, const struct shard *b)
{
    return a->manifest.commands_digest == b->manifest.commands_digest;
}

static bool have_same_revisions(const struct shard *a, const struct shard *b)
{
    bool are_same = a->revisions.added.count == b->revisions.added.count;
    for (size_t i = 0; are_same && i < a->revisions.added.count; i++) {
        const struct new_revision *left = &a->revisions.added.items[i];
        const struct new_revision *right = &b->revisions.added.items[i];
        are_same = strcmp(left->revision.name, right->revision.name) == 0 &&
                   strcmp(left->heads, right->heads) == 0;
    }
    return are_same;
}

/* Finds a shard that is like most, if most are alike, and one that differs from it. */
static bool find_odd(const struct shard_set *set, shard_likeness *are_alike,
                     const struct shard **usual, const struct shard **odd)
{
    /* Boyer and Moore's majority vote. */
    size_t lead = 0;
    *usual = set->shards.items;
    VECTOR_FOREACH (const struct shard, shard, &set->shards) {
        *usual = lead ? *usual : shard;
        lead = are_alike(*usual, shard) ? lead + 1 : lead - 1;
    }
    VECTOR_FOREACH (const struct shard, shard, &set->shards) {
        *odd = shard;
        if (!are_alike(*usual, shard))
            return true;
    }
    return false;
}

/* Its size, or -1 if it is not listed. `listing` is in order of hashes. */
static int64_t listed_size(const listed_file_vector *listing, const char *path)
{
    const struct listed_file *file = vector_search(
        listing, &(struct listed_file){.path = listing_path_hash(path)}, listed_file_compare);
    return file ? file->size : -1;
}

static bool refuse_other_files(const struct shard_set *set, const struct shard *odd,
                               const struct shard *usual, GError **error)
{
    g_autoptr(listed_file_vector) left = listed_file_vector_new();
    g_autoptr(listed_file_vector) right = listed_file_vector_new();
    if (!shard_read_listing(odd->store, left, error) ||
        !shard_read_listing(usual->store, right, error))
        return false;
    vector_sort(left, listed_file_compare);
    vector_sort(right, listed_file_compare);
    const char *example = NULL;
    VECTOR_FOREACH (const struct shard_file, file, &set->files)
        if (!example && listed_size(left, file->state.path) != listed_size(right, file->state.path))
            example = file->state.path;
    return fail(error, ERROR_INVALID, "%s saw other files than %s%s%s" AGAIN, odd->name,
                usual->name, example ? ", such as " : "", example ? example : "");
}

/* Each file must be in just one shard, and have there the text that any other has read. */
static bool check_listing(const struct shard_set *set, const struct shard *shard, GError **error)
{
    g_autoptr(listed_file_vector) listing = listed_file_vector_new();
    if (!shard_read_listing(shard->store, listing, error))
        return false;
    if (listing->count != set->files.count)
        return fail(error, ERROR_INVALID, "%s lists %zu files, but the shards together have %zu",
                    shard->name, listing->count, set->files.count);
    for (size_t i = 0; i < listing->count; i++) {
        const struct shard_file *file = &set->files.items[i];
        int64_t text = listing->items[i].text;
        if (text == TEXT_UNREAD || text == shard_file_text(file))
            continue;
        if (file->shard == shard)
            return fail(error, ERROR_INVALID, "%s changed while %s was made; make that again",
                        file->state.path, shard->name);
        return fail(error, ERROR_INVALID, "%s saw another text of %s than %s" AGAIN, shard->name,
                    file->state.path, file->shard->name);
    }
    return true;
}

bool shards_agree(const struct shard_set *set, GError **error)
{
    VECTOR_FOREACH (const struct shard, shard, &set->shards)
        if (shard->manifest.program_digest != shard_program_digest())
            return fail(error, ERROR_INVALID,
                        "%s was made by another version of sextant; make it again with this one",
                        shard->name);
    const struct shard *usual, *odd;
    if (find_odd(set, have_same_settings, &usual, &odd))
        return fail(error, ERROR_INVALID, "%s was made with another setting of '%s' than %s",
                    odd->name, setting_specs[differing_setting(usual, odd)].key, usual->name);
    if (find_odd(set, have_same_files, &usual, &odd))
        return refuse_other_files(set, odd, usual, error);
    if (find_odd(set, have_same_heads, &usual, &odd))
        return fail(error, ERROR_INVALID, "%s was made at another commit than %s" AGAIN, odd->name,
                    usual->name);
    if (find_odd(set, have_same_revisions, &usual, &odd))
        return fail(error, ERROR_INVALID, "%s has other revisions than %s" AGAIN, odd->name,
                    usual->name);
    if (find_odd(set, have_same_commands, &usual, &odd))
        return fail(error, ERROR_INVALID,
                    "%s was made with other compile commands than %s, or another compiler or "
                    "libclang",
                    odd->name, usual->name);
    VECTOR_FOREACH (const struct shard, shard, &set->shards)
        if (!check_listing(set, shard, error))
            return false;
    return true;
}
