#include "git/line_log.h"

#include "git/plain_repository.h"

/* Git lists no files with -L, so it is asked for the ids first, and then about those. */
struct log *log_of_lines(const struct repository *repository, const char *name, uint32_t first,
                         uint32_t last, guint limit, int64_t deadline, GError **error)
{
    g_autofree char *range = g_strdup_printf("-L%u,%u:%s", first, last, name);
    g_autofree char *count = g_strdup_printf("--max-count=%u", limit);
    bool is_cut_short = false;
    struct git_call call = {repository->top,
                            GIT_ARGUMENTS("log", range, count, "--no-patch", "--format=tformat:%H",
                                          "--no-color", "--no-show-signature", "--no-notes",
                                          "--no-ext-diff", "--no-textconv", repository->head, "--"),
                            deadline, .is_cut_short = &is_cut_short, .has_empty_index = true};
    g_autoptr(GBytes) output = git_run_despite_settings(&call, error);
    if (!output)
        return NULL;
    g_autoptr(GPtrArray) options = g_ptr_array_new_null_terminated(2, g_free, TRUE);
    g_ptr_array_add(options, g_strdup("--no-walk=unsorted"));
    g_ptr_array_add(options, g_strdup("--no-renames"));
    g_autofree char *oldest = NULL;
    struct slice rest = git_output(output);
    for (struct slice line; git_next_field(&rest, '\n', &line);) {
        g_autofree char *id = slice_dup(line);
        if (!revision_is_id(id))
            continue;
        if (oldest)
            g_ptr_array_add(options, oldest);
        oldest = g_steal_pointer(&id);
    }
    struct log *log = oldest ? log_read(repository, oldest, (const char *const *)options->pdata, "",
                                        git_deadline(), error)
                             : log_new();
    if (log)
        log->is_cut_short |= is_cut_short;
    return log;
}
