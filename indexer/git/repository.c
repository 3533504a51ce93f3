#include "git/repository.h"

#include "util/permissions.h"

#include <sys/stat.h>

enum { SHORTEST_ID = 4, LONGEST_ID = 64 };

bool repository_starts_at(const char *folder)
{
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    struct stat status;
    return lstat(marker, &status) == 0;
}

char *repository_top_around(const char *folder)
{
    char *top = g_strdup(folder);
    while (!repository_starts_at(top)) {
        g_autofree char *below = top;
        if (strcmp(below, "/") == 0)
            return NULL;
        top = g_path_get_dirname(below);
    }
    return top;
}

/* The folder that the file `name` in `folder` names after `label`; else `otherwise`. */
static char *folder_named_in(const char *folder, const char *name, const char *label,
                             const char *otherwise)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    bool names_one = g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                     g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, label);
    return g_canonicalize_filename(names_one ? g_strchomp(text + strlen(label)) : otherwise,
                                   folder);
}

char *repository_own_folder(const char *top)
{
    return folder_named_in(top, ".git", "gitdir: ", ".git");
}

char *repository_common_folder(const char *top)
{
    g_autofree char *own = repository_own_folder(top);
    return folder_named_in(own, "commondir", "", ".");
}

bool repository_is_private(const struct repository *repository, const char *index_path)
{
    g_autofree char *common = repository_common_folder(repository->top);
    g_autofree char *objects = g_build_filename(common, "objects", NULL);
    return g_file_test(objects, G_FILE_TEST_EXISTS) && path_is_private(objects, index_path);
}

char *repository_find_settings(const char *top, const char *regex)
{
    g_autofree char *own = repository_own_folder(top);
    g_autofree char *common = repository_common_folder(top);
    g_autofree char *user = git_user_folder();
    const char *const files[][2] = {{common, "config"},
                                    {own, "config.worktree"},
                                    {"/etc", "gitconfig"},
                                    {g_getenv("HOME"), ".gitconfig"},
                                    {user, "git/config"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path =
            files[i][0] ? g_build_filename(files[i][0], files[i][1], NULL) : NULL;
        g_autofree char *text = NULL;
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            (!g_file_get_contents(path, &text, NULL, NULL) ||
             g_regex_match_simple(regex, text, G_REGEX_CASELESS | G_REGEX_RAW, 0)))
            return g_steal_pointer(&path);
    }
    return NULL;
}

struct repository *repository_new(const char *root, const char *folder, const char *head)
{
    char *top = *folder ? NULL : repository_top_around(root);
    const char *below = top ? root + strlen(top) : "";
    below += *below == '/';

    struct repository *repository = g_new(struct repository, 1);
    *repository = (struct repository){
        .folder = g_strdup(folder),
        .top = top ? top : g_canonicalize_filename(folder, root),
        .inner = g_strconcat(below, *below ? "/" : "", NULL),
        .head = g_strdup(head),
    };
    return repository;
}

void repository_free(struct repository *repository)
{
    g_free(repository->folder);
    g_free(repository->top);
    g_free(repository->inner);
    g_free(repository->head);
    g_free(repository);
}

char *repository_ask(const struct repository *repository, const char *const *arguments,
                     int64_t deadline, GError **error)
{
    struct git_call call = {repository->top, arguments, deadline, .may_exit_1 = true};
    g_autoptr(GBytes) output =
        *repository->head ? git_run_cached(&call, error) : git_run(&call, error);
    if (!output)
        return NULL;
    const char *text = git_output(output).data;
    return g_strndup(text, strcspn(text, "\n"));
}

bool repository_settle_head(struct repository *repository, int64_t deadline, GError **error)
{
    if (*repository->head)
        return true;
    char *head = repository_ask(
        repository, GIT_ARGUMENTS("rev-parse", "--quiet", "--verify", "HEAD"), deadline, error);
    if (!head)
        return false;
    g_free(repository->head);
    repository->head = head;
    return *head || history_fail(error, HISTORY_ABSENT, "the repository has no commits yet");
}

char *repository_name_of(const struct repository *repository, const char *path)
{
    return g_strconcat(repository->inner, path + strlen(repository->folder), NULL);
}

char *repository_path_of(const struct repository *repository, const char *name)
{
    if (!g_str_has_prefix(name, repository->inner))
        return NULL;
    return g_strconcat(repository->folder, name + strlen(repository->inner), NULL);
}

bool revision_is_id(const char *text)
{
    size_t length = strspn(text, "0123456789abcdefABCDEF");
    return !text[length] && length >= SHORTEST_ID && length <= LONGEST_ID;
}

/* Never from the cache: a commit that is unknown now may be made in a moment. */
static char *find_object(const struct repository *repository, const char *expression,
                         int64_t deadline, GError **error)
{
    struct git_call call = {repository->top,
                            GIT_ARGUMENTS("rev-parse", "--quiet", "--verify", expression), deadline,
                            .may_exit_1 = true};
    g_autoptr(GBytes) output = git_run(&call, error);
    return output ? g_strchomp(g_strdup(git_output(output).data)) : NULL;
}

char *repository_find_commit(const struct repository *repository, const char *expression,
                             int64_t deadline, GError **error)
{
    /* A suffix would become part of an expression such as :/words. */
    g_autofree char *id = *expression == '-' ? g_strdup("")
                          : revision_is_id(expression)
                              ? g_strdup(expression)
                              : find_object(repository, expression, deadline, error);
    if (!id || !revision_is_id(id))
        return id ? g_strdup("") : NULL;
    g_autofree char *peeled = g_strconcat(id, "^{commit}", NULL);
    return find_object(repository, peeled, deadline, error);
}

char *repository_resolve(const struct repository *repository, const char *revision,
                         int64_t deadline, GError **error)
{
    if (!revision_is_id(revision)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                    "'%s' is no revision: give a commit's id, of %d to %d hexadecimal digits",
                    revision, SHORTEST_ID, LONGEST_ID);
        return NULL;
    }
    g_autofree char *id = repository_find_commit(repository, revision, deadline, error);
    if (!id)
        return NULL;
    g_autofree char *base =
        *id ? repository_ask(repository, GIT_ARGUMENTS("merge-base", id, repository->head),
                             deadline, error)
            : g_strdup("");
    if (!base)
        return NULL;
    if (*id && strcmp(base, id) == 0)
        return g_steal_pointer(&id);
    g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT, "the indexed history has no commit %s",
                revision);
    return NULL;
}

GBytes *repository_read(const struct repository *repository, const char *commit, const char *name,
                        int64_t deadline, GError **error)
{
    g_autofree char *type = repository_ask(
        repository, GIT_ARGUMENTS("ls-tree", "--full-tree", commit, "--", name), deadline, error);
    if (!type)
        return NULL;
    /* The mode of a regular file. */
    if (!g_str_has_prefix(type, "100")) {
        g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT, "commit %.10s has no file %s", commit,
                    name);
        return NULL;
    }
    g_autofree char *object = g_strconcat(commit, ":", name, NULL);
    struct git_call call = {repository->top, GIT_ARGUMENTS("cat-file", "blob", object),
                            .deadline = deadline};
    return git_run_cached(&call, error);
}

bool repository_is_shallow(const struct repository *repository, int64_t deadline)
{
    g_autofree char *answer = repository_ask(
        repository, GIT_ARGUMENTS("rev-parse", "--is-shallow-repository"), deadline, NULL);
    return g_strcmp0(answer, "true") == 0;
}
