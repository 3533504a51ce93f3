#include "cli/output/paths.h"

#include "query/files/status.h"
#include "snapshot/narrowing.h"
#include "snapshot/revisions.h"
#include "util/path.h"
#include "util/side_files.h"

#include <stdlib.h>

static char *with_slash(const char *folder)
{
    return g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", NULL);
}

static char *real_folder(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real ? with_slash(real) : NULL;
}

struct viewpoint viewpoint_of(const struct snapshot *snapshot)
{
    if (paths_are_kept_to_index(snapshot))
        return (struct viewpoint){0};
    struct viewpoint viewpoint = {real_folder(snapshot_root(snapshot)), real_folder(".")};
    if (!viewpoint.root || !viewpoint.working)
        viewpoint_clear(&viewpoint);
    return viewpoint;
}

void viewpoint_clear(struct viewpoint *viewpoint)
{
    g_clear_pointer(&viewpoint->root, g_free);
    g_clear_pointer(&viewpoint->working, g_free);
}

void viewpoint_path(const struct viewpoint *viewpoint, const char *path, GString *out)
{
    g_string_assign(out, path);
    if (!viewpoint->root)
        return;

    g_string_prepend(out, viewpoint->root);
    const char *working = viewpoint->working;
    size_t shared = 0;
    for (size_t i = 0; working[i] && working[i] == out->str[i]; i++)
        if (working[i] == '/')
            shared = i + 1;
    g_string_erase(out, 0, (gssize)shared);
    for (const char *rest = working + shared; *rest; rest++)
        if (*rest == '/')
            g_string_prepend(out, "../");
}

static void clear_flag(void *flag)
{
    *(bool *)flag = false;
}

static bool *keeps_to_index(const struct snapshot *snapshot)
{
    static const struct cache_slot slot = {sizeof(bool), clear_flag};
    return snapshot_cache(snapshot_whole(snapshot), &slot);
}

void paths_keep_to_index(struct snapshot *snapshot)
{
    *keeps_to_index(snapshot) = true;
}

bool paths_are_kept_to_index(const struct snapshot *snapshot)
{
    return *keeps_to_index(snapshot);
}

/* Takes over `absolute`, which may be NULL. */
static void add_if_inside(GPtrArray *paths, const char *root, char *absolute)
{
    if (absolute && g_str_has_prefix(absolute, root))
        g_ptr_array_add(paths, g_strdup(absolute + strlen(root)));
    g_free(absolute);
}

/* The paths from the root that `typed` may mean, likeliest first. */
static GPtrArray *meanings(const struct snapshot *snapshot, const char *typed)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (paths_are_kept_to_index(snapshot)) {
        g_autofree char *rooted = g_build_filename("/", typed, NULL);
        add_if_inside(paths, "/", g_canonicalize_filename(rooted, NULL));
        return paths;
    }
    struct viewpoint viewpoint = viewpoint_of(snapshot);
    if (viewpoint.root) {
        add_if_inside(paths, viewpoint.root, g_canonicalize_filename(typed, viewpoint.working));
        add_if_inside(paths, viewpoint.root, realpath(typed, NULL));
    }
    viewpoint_clear(&viewpoint);

    g_autofree char *root = with_slash(snapshot_root(snapshot));
    add_if_inside(paths, root, g_canonicalize_filename(typed, root));
    return paths;
}

static const char *reason_in_work_tree(struct snapshot *snapshot, const char *typed,
                                       GPtrArray *paths)
{
    const char *reason = paths->len ? "there is no such file" : "it is outside the tree";
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(snapshot_root(snapshot), paths->pdata[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            reason = "it is ignored, excluded, private or not text; or if it is new, run 'sextant "
                     "index'";
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            reason = "it is a folder";
    }
    return g_file_test(typed, G_FILE_TEST_IS_DIR) ? "it is a folder" : reason;
}

static void explain_absence(struct snapshot *snapshot, const char *typed, GPtrArray *paths,
                            GError **error)
{
    g_autoptr(file_problem_vector) problems = query_problems(snapshot, error);
    if (!problems)
        return;
    const char *reason = snapshot_revision(snapshot)
                             ? "that revision has no such file, or it is left out"
                             : reason_in_work_tree(snapshot, typed, paths);
    VECTOR_FOREACH (const struct file_problem, problem, problems)
        if (g_ptr_array_find_with_equal_func(paths, problem->path, g_str_equal, NULL))
            reason = problem->reason;
    g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "'%s' is not in the index of %s: %s", typed,
                snapshot_root(snapshot), reason);
}

file_vector *paths_find_file(struct snapshot *snapshot, const char *typed, GError **error)
{
    g_autoptr(GPtrArray) paths = meanings(snapshot, typed);
    for (guint i = 0; i < paths->len; i++) {
        file_vector *found = snapshot_file(snapshot, paths->pdata[i], error);
        if (!found || found->count > 0)
            return found;
        file_vector_free(found);
    }
    if (paths_are_kept_to_index(snapshot))
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "the index has no file '%s'", typed);
    else
        explain_absence(snapshot, typed, paths, error);
    return NULL;
}

char *paths_find_place(struct snapshot *snapshot, const char *typed, GError **error)
{
    if (!typed)
        return g_strdup("");
    /* By way of a name inside it, since the root itself has no path. */
    g_autofree char *inside = g_build_filename(typed, "x", NULL);
    g_autoptr(GPtrArray) paths = meanings(snapshot, inside);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *folder = g_strndup(path, MAX(strlen(path), 2) - 2);
        g_autoptr(file_vector) entries = snapshot_folder(snapshot, folder, error);
        if (!entries)
            return NULL;
        if (entries->count)
            return *folder ? with_slash(folder) : g_strdup("");
    }
    g_autoptr(file_vector) file = paths_find_file(snapshot, typed, error);
    return file ? g_strdup(file->items[0].path) : NULL;
}

bool paths_check_output(const struct snapshot *snapshot, const char *typed, GError **error)
{
    g_autofree char *typed_folder = g_path_get_dirname(typed);
    g_autofree char *folder = real_folder(typed_folder);
    g_autofree char *index = realpath(snapshot_index_path(snapshot), NULL);
    if (!folder || !index)
        return true;
    g_autofree char *path = g_strconcat(folder, path_name(typed), NULL);
    return strcmp(path, index) == 0 || !is_file_of_index(path, index) ||
           fail(error, ERROR_FOREIGN,
                "%s is the name of one of the index's own files; choose another name", typed);
}
