#include "update/update.h"

#include "update/changes.h"
#include "update/lock.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZE_LIMIT = 64 << 20, MEMORY = 256 << 20 };

struct run {
    const struct update_request *request;
    int64_t started;         /* monotonic */
    char *index_path, *root; /* absolute, with no links */
    struct store *store;
    struct tree tree;
    file_state_vector known;
    job_vector jobs;
    struct publication publication;
};

static char *real_root(const char *root, GError **error)
{
    char real[PATH_MAX];
    if (realpath(root, real) && (errno = ENOTDIR, g_file_test(real, G_FILE_TEST_IS_DIR)))
        return g_strdup(real);
    g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot read the source root %s: %s", root,
                g_strerror(errno));
    return NULL;
}

/* Makes the index's folder, and gives the index's real path. */
static char *prepare_folder(const char *index_path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(index_path);
    char real[PATH_MAX];
    if (g_mkdir_with_parents(folder, 0777) != 0 || !realpath(folder, real)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot make the folder %s: %s", folder,
                    g_strerror(errno));
        return NULL;
    }
    g_autofree char *ignore = g_build_filename(real, ".gitignore", NULL);
    if (g_str_has_suffix(real, "/.sextant") && !g_file_test(ignore, G_FILE_TEST_EXISTS) &&
        !g_file_set_contents(ignore, "*\n", -1, error))
        return NULL;
    g_autofree char *name = g_path_get_basename(index_path);
    g_autofree char *path = g_build_filename(real, name, NULL);
    return g_strdup(realpath(path, real) ? real : path);
}

/* An index inside its tree names the root relative to itself, and so moves with it. */
static char *root_to_store(const struct run *run)
{
    const char *inside = path_inside(run->root, run->index_path);
    if (!inside)
        return g_strdup(run->root);
    GString *up = g_string_new(".");
    for (; (inside = strchr(inside, '/')); inside++)
        g_string_append(up, "/..");
    return g_string_free(up, FALSE);
}

static bool settle_root(struct run *run, GError **error)
{
    g_autofree char *remembered = store_root(run->store, error);
    if (!remembered)
        return false;
    if (!run->root) {
        run->root = real_root(*remembered ? remembered : run->request->default_root, error);
        return run->root != NULL;
    }
    g_autofree char *real = real_root(remembered, NULL);
    if (!*remembered || run->request->force || g_strcmp0(real, run->root) == 0)
        return true;
    return fail(error, ERROR_INVALID,
                "%s is an index of %s, not of %s; use --force to change its root", run->index_path,
                remembered, run->root);
}

static bool find_changes(struct run *run, GError **error)
{
    struct walk_rules rules = {.root = run->root,
                               .index_path = run->index_path,
                               .files = run->request->files,
                               .size_limit = SIZE_LIMIT,
                               .use_gitignore = true};
    if (!tree_walk(&run->tree, &rules, error) ||
        !writer_current_files(run->store, &run->known, run->tree.strings, error))
        return false;
    changes_plan(&run->tree, &run->known, &run->jobs);
    return true;
}

static bool read_files(struct run *run, GError **error)
{
    struct pipeline_plan plan = {.store = run->store,
                                 .index_path = run->index_path,
                                 .root = run->root,
                                 .jobs = run->jobs.items,
                                 .job_count = run->jobs.count,
                                 .size_limit = SIZE_LIMIT,
                                 .memory = MEMORY,
                                 .request = run->request};
    return writer_start(run->store, &plan.first_id, error) &&
           pipeline_run(&plan, &run->publication.report.analysed, error);
}

static bool publish(struct run *run, GError **error)
{
    struct publication *publication = &run->publication;
    g_autofree char *root = root_to_store(run);
    changes_collect(&run->tree, &run->known, &run->jobs, run->request, publication);
    publication->root = root;
    publication->report.finished = g_get_real_time() / G_USEC_PER_SEC;
    publication->report.duration_ms = (g_get_monotonic_time() - run->started) / 1000;
    return writer_publish(run->store, publication, error);
}

static bool run_locked(struct run *run, struct index_status *status, GError **error)
{
    run->store = writer_open(run->index_path, error);
    bool ok = run->store && settle_root(run, error) && find_changes(run, error) &&
              read_files(run, error) && publish(run, error) && writer_tidy(run->store, error) &&
              store_status(run->store, status, error);
    store_close(run->store);
    tree_release(&run->tree);
    vector_release(&run->known);
    vector_release(&run->jobs);
    vector_release(&run->publication.added);
    vector_release(&run->publication.removed);
    vector_release(&run->publication.restamped);
    return ok;
}

bool update_run(const struct update_request *request, struct index_status *status, GError **error)
{
    /* First, so that a mistyped root gets no folder made in it. */
    g_autofree char *root = request->root ? real_root(request->root, error) : NULL;
    if (request->root && !root)
        return false;
    g_autofree char *index_path = prepare_folder(request->index_path, error);
    int lock = index_path ? lock_acquire(index_path, false, error) : -1;
    if (lock < 0)
        return false;
    struct run run = {.request = request,
                      .started = g_get_monotonic_time(),
                      .index_path = index_path,
                      .root = g_steal_pointer(&root)};
    bool ok = run_locked(&run, status, error);
    g_free(run.root);
    close(lock);
    return ok;
}
