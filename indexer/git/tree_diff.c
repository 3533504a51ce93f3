#include "git/tree_diff.h"

#include "git/plain_repository.h"

bool raw_change_next(struct slice *rest, struct raw_change *change)
{
    struct slice head, old_mode, new_mode, name;
    if (!git_next_field(rest, '\0', &head) || !git_next_field(&head, ' ', &old_mode) ||
        !git_next_field(&head, ' ', &new_mode) ||
        !git_next_field(&head, ' ', &change->blobs[SIDE_OLD]) ||
        !git_next_field(&head, ' ', &change->blobs[SIDE_NEW]) || !git_next_field(rest, '\0', &name))
        return false;
    change->modes[SIDE_OLD] = (unsigned)g_ascii_strtoull(old_mode.data + strlen(":"), NULL, 8);
    change->modes[SIDE_NEW] = (unsigned)g_ascii_strtoull(new_mode.data, NULL, 8);
    change->status = *head.data;
    change->old_name = name.data;
    if ((change->status == 'R' || change->status == 'C') && !git_next_field(rest, '\0', &name))
        return false;
    change->name = name.data;
    return true;
}

GBytes *tree_diff(const struct repository *repository, const char *old, const char *new,
                  const char *const *more, int64_t deadline, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "diff-tree", "-r", "-z", "--raw", "--no-abbrev",
                            "--no-commit-id", "--ignore-submodules=none", old ? old : "--root", new,
                            NULL);
    g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    struct git_call call = {repository->top, (const char *const *)arguments, deadline,
                            .has_empty_index = true};
    return git_run_despite_settings(&call, error);
}

GBytes *tree_files(const struct repository *repository, const char *commit, int64_t deadline,
                   GError **error)
{
    struct git_call call = {
        repository->top,
        GIT_ARGUMENTS("diff-index", "--cached", "-z", "--raw", "--no-abbrev", commit, "--"),
        deadline, .has_empty_index = true};
    return git_run(&call, error);
}

/* Git reads a file whose stamp is too new to trust, and would pass it through a filter. */
static bool add_options_against_filters(const struct repository *repository, GStrvBuilder *builder,
                                        int64_t deadline, GError **error)
{
    struct git_call call = {repository->top,
                            GIT_ARGUMENTS("config", "-z", "--name-only", "--get-regexp",
                                          "^filter\\..*\\.(clean|process|required)$"),
                            deadline, .may_exit_1 = true};
    g_autoptr(GBytes) output = git_run(&call, error);
    if (!output)
        return false;
    struct slice rest = git_output(output);
    for (struct slice key; git_next_field(&rest, '\0', &key);) {
        if (strchr(key.data, '='))
            return history_fail(error, HISTORY_REFUSED, "git's setting %s cannot be turned off",
                                key.data);
        g_autofree char *setting = g_strconcat(key.data, "=", NULL);
        g_strv_builder_add_many(builder, "-c", setting, NULL);
    }
    return true;
}

static bool add_listed(const struct repository *repository, const char *const *arguments,
                       GHashTable *names, int64_t deadline, GError **error)
{
    struct git_call call = {repository->top, arguments, .deadline = deadline};
    g_autoptr(GBytes) output = git_run(&call, error);
    if (!output)
        return false;
    struct slice rest = git_output(output);
    for (struct slice name; git_next_field(&rest, '\0', &name);)
        g_hash_table_add(names, slice_dup(name));
    return true;
}

bool work_tree_add_touched(const struct repository *repository, const char *commit,
                           GHashTable *names, int64_t deadline, GError **error)
{
    const char *folder = *repository->inner ? repository->inner : NULL;
    if (!add_listed(repository,
                    GIT_ARGUMENTS("ls-files", "-z", "--others", "--exclude-standard",
                                  commit ? "--no-cached" : "--cached", "--", folder),
                    names, deadline, error))
        return false;
    if (!commit)
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!add_options_against_filters(repository, builder, deadline, error))
        return false;
    g_strv_builder_add_many(builder, "diff-index", "-z", "--name-only", "--ignore-submodules=all",
                            commit, "--", folder, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return add_listed(repository, (const char *const *)arguments, names, deadline, error);
}
