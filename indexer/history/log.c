#include "history/log.h"

/* Fields end in NUL, which neither a message nor a name can hold. */
#define FORMAT "--format=tformat:%H%x00%P%x00%aN%x00%at%x00%B"

enum { FULL_ID_LENGTH = 40 };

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
    struct commit commit = {.id = id, .first_change = log->changes->len};
    const char *time = NULL;
    if (!next_string(rest, &commit.parents) || !next_string(rest, &commit.author) ||
        !next_string(rest, &time) || !next_string(rest, &commit.message))
        return false;
    commit.time = g_ascii_strtoll(time, NULL, 10);
    g_array_append_val(log->commits, commit);
    return true;
}

static bool parse_change(struct log *log, struct slice *rest, const char *status)
{
    struct change change = {.status = status[*status == '\n']};
    bool has_old_name = change.status == 'R' || change.status == 'C';
    if (log->commits->len == 0 || (has_old_name && !next_string(rest, &change.old_name)) ||
        !next_string(rest, &change.name))
        return false;
    g_array_append_val(log->changes, change);
    g_array_index(log->commits, struct commit, log->commits->len - 1).change_count++;
    return true;
}

static void parse(struct log *log)
{
    struct slice rest = git_output(log->output);
    for (const char *first; next_string(&rest, &first);) {
        bool is_id = strlen(first) >= FULL_ID_LENGTH;
        if (!(is_id ? parse_commit(log, &rest, first) : parse_change(log, &rest, first)))
            return;
    }
}

struct log *log_read(const struct repository *repository, const char *start,
                     const char *const *options, const char *name, int64_t deadline, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "log", "-z", FORMAT, "--name-status", "--root", "--no-color",
                            "--encoding=UTF-8", "--no-show-signature", "--no-notes",
                            "--no-ext-diff", "--no-textconv", NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_add_many(builder, start, "--", *name ? name : NULL, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    bool is_cut_short = false;
    struct git_call call = {repository->top, (const char *const *)arguments, deadline,
                            .is_cut_short = &is_cut_short};
    GBytes *output = git_run_cached(&call, error);
    if (!output)
        return NULL;
    struct log *log = g_new(struct log, 1);
    *log = (struct log){output, g_array_new(FALSE, FALSE, sizeof(struct commit)),
                        g_array_new(FALSE, FALSE, sizeof(struct change)), is_cut_short};
    parse(log);
    return log;
}

void log_free(struct log *log)
{
    g_bytes_unref(log->output);
    g_array_unref(log->commits);
    g_array_unref(log->changes);
    g_free(log);
}
