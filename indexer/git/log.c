#include "git/log.h"

#include "git/plain_repository.h"

/* Fields end in NUL, which neither a message nor a name can hold. */
#define FORMAT "--format=tformat:%H%x00%P%x00%aN%x00%at%x00%ct%x00%B"

static bool next_string(struct slice *rest, const char **string)
{
    struct slice field;
    if (!git_next_field(rest, '\0', &field))
        return false;
    *string = field.data;
    return true;
}

static bool parse_commit(struct log *log, struct slice *rest, const char *id)
{
    struct commit commit = {.id = id, .first_change = log->changes->count};
    const char *time = NULL, *commit_time = NULL;
    if (!next_string(rest, &commit.parents) || !next_string(rest, &commit.author) ||
        !next_string(rest, &time) || !next_string(rest, &commit_time) ||
        !next_string(rest, &commit.message))
        return false;
    commit.time = g_ascii_strtoll(time, NULL, 10);
    commit.commit_time = g_ascii_strtoll(commit_time, NULL, 10);
    *vector_push(log->commits) = commit;
    return true;
}

static bool parse_change(struct log *log, struct slice *rest, const char *status)
{
    struct change change = {.status = *status, .statuses = status};
    bool has_old_name = change.status == 'R' || change.status == 'C';
    if (!has_old_name && status[strspn(status, (char[]){*status, 0})])
        change.status = 'M';
    if (log->commits->count == 0 || (has_old_name && !next_string(rest, &change.old_name)) ||
        !next_string(rest, &change.name))
        return false;
    *vector_push(log->changes) = change;
    log->commits->items[log->commits->count - 1].change_count++;
    return true;
}

static void parse(struct log *log)
{
    struct slice rest = git_output(log->outputs->pdata[0]);
    for (const char *first; next_string(&rest, &first);) {
        first += *first == '\n';
        bool is_id = !g_ascii_isupper(*first);
        if (*first && !(is_id ? parse_commit(log, &rest, first) : parse_change(log, &rest, first)))
            return;
    }
}

struct log *log_new(void)
{
    struct log *log = g_new(struct log, 1);
    *log = (struct log){g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                        commit_vector_new(), change_vector_new(), false};
    return log;
}

/* The object itself still names the parents that a shallow clone hides. */
static bool names_a_parent(const struct repository *repository, const char *id)
{
    struct git_call call = {repository->top, GIT_ARGUMENTS("cat-file", "commit", id),
                            .deadline = git_deadline()};
    g_autoptr(GBytes) object = git_run_cached(&call, NULL);
    const char *second_line = object ? strchr(git_output(object).data, '\n') : NULL;
    return second_line && g_str_has_prefix(second_line, "\nparent ");
}

struct log *log_read(const struct repository *repository, const char *start,
                     const char *const *options, const char *name, int64_t deadline, GError **error)
{
    return log_read_several(repository, GIT_ARGUMENTS(start), options,
                            *name ? GIT_ARGUMENTS(name) : NULL, deadline, error);
}

struct log *log_read_several(const struct repository *repository, const char *const *starts,
                             const char *const *options, const char *const *names, int64_t deadline,
                             GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "log", "-z", FORMAT, "--name-status", "--root", "--no-color",
                            "--encoding=UTF-8", "--no-show-signature", "--no-notes",
                            "--no-decorate", "--no-ext-diff", "--no-textconv", NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_addv(builder, (const char **)starts);
    g_strv_builder_add(builder, "--");
    if (names)
        g_strv_builder_addv(builder, (const char **)names);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    bool is_cut_short = false;
    struct git_call call = {repository->top, (const char *const *)arguments, deadline,
                            .is_cut_short = &is_cut_short, .has_empty_index = true};
    GBytes *output = git_run_despite_settings(&call, error);
    if (!output)
        return NULL;
    struct log *log = log_new();
    g_ptr_array_add(log->outputs, output);
    log->is_cut_short = is_cut_short;
    parse(log);
    VECTOR_FOREACH (struct commit, commit, log->commits)
        commit->is_boundary = !*commit->parents && names_a_parent(repository, commit->id);
    return log;
}

void log_free(struct log *log)
{
    g_ptr_array_unref(log->outputs);
    commit_vector_free(log->commits);
    change_vector_free(log->changes);
    g_free(log);
}

const struct change *log_change_of(const struct log *log, const struct commit *commit,
                                   const char *name)
{
    for (guint i = 0; i < commit->change_count; i++)
        if (strcmp(log_change(log, commit, i)->name, name) == 0)
            return log_change(log, commit, i);
    return NULL;
}
