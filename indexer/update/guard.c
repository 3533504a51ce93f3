#include "update/guard.h"

#include <errno.h>

char *guard_explain_empty(const char *root, const struct tree *tree,
                          const struct publication *publication)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "found no files to index in %s", root);
    if (tree->first_excluded) {
        g_autofree char *rule = tree_explain_exclusion(tree, root);
        g_string_append_printf(text, ": %s", rule);
    } else if (publication->added.count) {
        g_string_append_printf(text, ": all are skipped, such as %s (%s)",
                               publication->added.items->path, publication->added.items->problem);
    } else {
        g_string_append(text, tree->files.count ? ": all are skipped" : ": it is empty");
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

/* A project that was deleted, or that a rule leaves out, is meant to go. */
static bool is_lost(const char *root, const struct tree *tree, const char *project)
{
    g_autofree char *path = g_build_filename(root, project, NULL);
    struct stat status;
    return !g_hash_table_contains(tree->trimmed_tops, project) &&
           (lstat(path, &status) == 0 ? !S_ISREG(status.st_mode) : errno != ENOENT);
}

static size_t count_indexed(const file_state_vector *files, const char *prefix)
{
    size_t count = 0;
    VECTOR_FOREACH (const struct file_state, file, files)
        count += file->content && g_str_has_prefix(file->path, prefix);
    return count;
}

static bool refuse_loss(const char *project, size_t files, GError **error)
{
    return fail(error, ERROR_FAILED,
                "the project %s suddenly has no files, so the index is left as it was; "
                "use --force to drop its %zu",
                project, files);
}

char *guard_empty_projects(const char *root, const struct tree *tree)
{
    g_autoptr(GHashTable) filled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VECTOR_FOREACH (const struct tree_file, file, &tree->files)
        if (!file->problem)
            g_hash_table_add(filled, g_strndup(file->path, strcspn(file->path, "/")));
    GString *projects = g_string_new(NULL);
    g_autoptr(GDir) folder = g_dir_open(root, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (!g_hash_table_contains(filled, name) && is_lost(root, tree, name))
            g_string_append_printf(projects, "%s/", name);
    return g_string_free(projects, FALSE);
}

bool guard_check_empty_projects(const char *projects, const file_state_vector *known,
                                GError **error)
{
    g_auto(GStrv) names = g_strsplit(projects ? projects : "", "/", -1);
    for (char **name = names; *name && **name; name++) {
        g_autofree char *prefix = g_strconcat(*name, "/", NULL);
        size_t had = count_indexed(known, prefix);
        if (had)
            return refuse_loss(*name, had, error);
    }
    return true;
}

/* Both `known` and the removed paths are in order, and the second are among the first. */
static bool check_projects(const char *root, const struct tree *tree,
                           const file_state_vector *known, const struct publication *publication,
                           GError **error)
{
    size_t removed = 0;
    for (size_t at = 0; at < known->count;) {
        const char *first = known->items[at].path;
        size_t length = strcspn(first, "/") + 1; /* with the slash, or a lone file's NUL */
        size_t had = 0;
        size_t keeps = 0;
        for (; at < known->count && strncmp(known->items[at].path, first, length) == 0; at++) {
            bool goes = removed < publication->removed.count &&
                        publication->removed.items[removed] == known->items[at].path;
            removed += goes;
            had += known->items[at].content != 0;
            keeps += known->items[at].content && !goes;
        }
        if (!had || keeps || first[length - 1] != '/')
            continue;
        g_autofree char *prefix = g_strndup(first, length);
        g_autofree char *project = g_strndup(first, length - 1);
        if (count_indexed(&publication->added, prefix) == 0 && is_lost(root, tree, project))
            return refuse_loss(project, had, error);
    }
    return true;
}

bool guard_check(const char *root, bool has_projects, const struct tree *tree,
                 const file_state_vector *known, const struct publication *publication,
                 GError **error)
{
    const struct run_report *report = &publication->report;
    if (report->removed == 0)
        return true;
    if (report->added + report->changed + report->unchanged > 0)
        return !has_projects || check_projects(root, tree, known, publication, error);
    g_autofree char *reason = guard_explain_empty(root, tree, publication);
    return fail(error, ERROR_FAILED, "%s; the index is left as it was; use --force to empty it",
                reason);
}
