#include "update/revision_rules.h"

#include "extract/analyser.h"
#include "git/repository.h"
#include "input/encodings.h"

#include <errno.h>
#include <stdlib.h>

static uint64_t mix_setting(uint64_t hash, const struct settings *settings, enum setting setting)
{
    hash = hash_mix_text(hash, setting_specs[setting].key);
    for (const char *const *value = settings_list(settings, setting); value && *value; value++)
        hash = hash_mix_text(hash, *value);
    return hash;
}

static bool has_list(const struct run *run)
{
    return settings_text(&run->setup.settings, SETTING_FILES_FROM) != NULL;
}

void revision_rules_init(struct revision_rules *rules, const struct run *run,
                         const GPtrArray *repositories)
{
    const struct settings *settings = &run->setup.settings;
    uint64_t hash = mix_setting(0, settings, SETTING_LANGUAGE);
    hash = mix_setting(hash, settings, SETTING_MAX_FILE_SIZE);
    for (enum language language = 0; language < language_count; language++) {
        int64_t analyser = analyser_identity(language, true);
        hash = XXH3_64bits_withSeed(&analyser, sizeof analyser, hash);
    }
    *rules = (struct revision_rules){
        run,
        excludes_new(settings_list(settings, SETTING_EXCLUDE), run->setup.root,
                     !run_setting(run, SETTING_DOTFILES)),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), .reading = hash};

    static const enum setting others[] = {SETTING_EXCLUDE, SETTING_DOTFILES, SETTING_FILE_LINKS,
                                          SETTING_ENCODING, SETTING_FILES_FROM};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        hash = mix_setting(hash, settings, others[i]);
    bool is_listed = has_list(run);
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        if (is_listed || file->encoding.is_gits)
            hash = hash_mix_text(hash, file->path);
    for (guint i = 0; i < repositories->len; i++) {
        const struct repository *repository = repositories->pdata[i];
        hash = hash_mix_text(hash_mix_text(hash, repository->folder), repository->inner);
        bool is_private = repository_is_private(repository, run->setup.index_path);
        rules->has_private_repository |= is_private;
        hash = hash_mix_text(hash, is_private ? "private" : "");
    }
    rules->listing = hash;
}

void revision_rules_release(struct revision_rules *rules)
{
    excludes_free(rules->excludes);
    g_hash_table_unref(rules->is_private);
}

bool revision_rules_list(const struct revision_rules *rules, const char *path)
{
    return !has_list(rules->run) || tree_find(&rules->run->tree, path);
}

bool revision_rules_is_private(struct revision_rules *rules, const char *path)
{
    const struct tree_file *today = tree_find(&rules->run->tree, path);
    if (!*path || (today && !today->problem))
        return false;
    void *answer;
    if (g_hash_table_lookup_extended(rules->is_private, path, NULL, &answer))
        return answer;
    const struct setup *setup = &rules->run->setup;
    g_autofree char *absolute = g_build_filename(setup->root, path, NULL);
    g_autofree char *folder = g_strndup(path, MAX(path_folder(path).length, 1) - 1);
    struct stat status;
    bool is_private = lstat(absolute, &status) != 0 && errno == ENOENT
                          ? revision_rules_is_private(rules, folder)
                          : path_is_private(absolute, setup->index_path);
    g_hash_table_insert(rules->is_private, g_strdup(path), GINT_TO_POINTER(is_private));
    return is_private;
}

struct encoding revision_rules_encoding(const struct revision_rules *rules, const char *path)
{
    const char *const *declared = settings_list(&rules->run->setup.settings, SETTING_ENCODING);
    const struct tree_file *today = declared ? tree_find(&rules->run->tree, path) : NULL;
    return today && today->encoding.is_gits ? (struct encoding){0}
                                            : encoding_of_path(path, declared);
}
