#include "update/steps.h"

#include "git/heads.h"
#include "input/encodings.h"
#include "update/compile.h"
#include "update/draft.h"
#include "update/guard.h"
#include "update/report.h"
#include "update/revisions.h"
#include "update/scope.h"

static char *find_heads(const struct run *run)
{
    struct heads *heads = heads_new(run->setup.root);
    for (size_t i = 0; run->tree.may_nest_repositories && i < run->tree.files.count; i++)
        heads_note_file(heads, run->tree.files.items[i].path);
    return heads_finish(heads);
}

static bool find_changes(struct run *run, GError **error)
{
    const struct settings *settings = &run->setup.settings;
    if (!run_walk(run, error) ||
        !tree_find_encodings(&run->tree, run->setup.root, settings_list(settings, SETTING_ENCODING),
                             error) ||
        (run->shard && !shard_run_divide_files(run, error)))
        return false;
    changes_plan(run_share(run), &run->known, settings_list(settings, SETTING_LANGUAGE),
                 &run->jobs);
    run->publication.heads = run->heads =
        run->scope ? store_heads(run->store, error) : find_heads(run);
    return run->heads != NULL;
}

static size_t list_bytes(const struct run *run)
{
    size_t bytes = run->tree.files.count * sizeof(struct tree_file) +
                   run->known.count * sizeof(struct file_state);
    /* Most paths are in both lists, if there are two. */
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        bytes += (strlen(file->path) + 1) * (run->known.count ? 2 : 1);
    return bytes;
}

static bool read_files(struct run *run, GError **error)
{
    struct pipeline_plan plan = {.store = run->store,
                                 .index_path = run->setup.index_path,
                                 .root = run->setup.root,
                                 .jobs = run->jobs.items,
                                 .job_count = run->jobs.count,
                                 .size_limit = run_setting(run, SETTING_MAX_FILE_SIZE),
                                 .memory = run_setting(run, SETTING_MEMORY),
                                 .list_bytes = list_bytes(run),
                                 .threads = (unsigned)run_setting(run, SETTING_JOBS),
                                 .on_progress = run->request->on_progress,
                                 .data = run->request->data};
    if (!writer_start(run->store, &run->publication, &plan.first_id, error))
        return false;
    int64_t *analysed = &run->publication.report.analysed;
    if (run->shard || plan.first_id > 1 || store_generation(run->store) > 0)
        return pipeline_run(&plan, analysed, error);
    plan.store = draft_start(plan.index_path, &run->publication, error);
    bool ok = plan.store && pipeline_run(&plan, analysed, error);
    store_close(plan.store);
    return ok && (run->store = draft_finish(run->store, error));
}

/* In one pipeline, since a second would double the segments. */
static bool read_files_and_revisions(struct run *run, GError **error)
{
    struct revision_run *revisions = revisions_plan(run, error);
    bool ok = revisions && read_files(run, error);
    if (ok)
        revisions_collect(revisions);
    revision_run_free(revisions);
    return ok;
}

static bool is_in_tree(const char *path, const void *tree)
{
    return tree_find(tree, path) != NULL;
}

static bool has_dropped_secret(const struct run *run)
{
    return run->publication.report.removed &&
           changes_drop_secret(run->setup.root, &run->known, is_in_tree, &run->tree);
}

/* A shard may well lose its own last file, of the tree or of a project. */
static bool check_not_emptied(const struct run *run, GError **error)
{
    if (run->shard && tree_has_source(&run->tree))
        return guard_check_empty_projects(run->shard->manifest.empty_projects, &run->known, error);
    return guard_check(run->setup.root, run_setting(run, SETTING_PROJECTS), &run->tree, &run->known,
                       &run->publication, error);
}

/* The steps that need the whole tree. */
static bool check_and_compile(struct run *run, struct unit_table *unit_table, GError **error)
{
    struct publication *publication = &run->publication;
    struct compile_plan plan = {run->store,  &run->setup, run->request,
                                &run->known, publication, run->shard};
    publication->unit_table = unit_table;
    return (run->request->force || check_not_emptied(run, error)) &&
           compile_units(&plan, unit_table, error);
}

static void note_time(struct run *run)
{
    run->publication.report.finished = g_get_real_time() / G_USEC_PER_SEC;
    run->publication.report.duration_ms = (g_get_monotonic_time() - run->started) / 1000;
}

static bool publish(struct run *run, GError **error)
{
    struct publication *publication = &run->publication;
    problem_vector problems = {0};
    changes_collect(run_share(run), &run->known, &run->jobs, publication, &problems);
    struct unit_table unit_table = {0};
    g_autofree char *earlier = store_warnings(run->store, error);
    g_autofree char *warnings = report_list_warnings(run);
    if (earlier)
        report_warnings(run, warnings, earlier);
    publication->warnings = run->scope ? earlier : warnings;
    publication->readers = run->readers;
    publication->is_whole = !run->scope;
    note_time(run); /* a first run publishes before its units too */
    bool ok = earlier && (run->scope || check_and_compile(run, &unit_table, error));
    note_time(run);
    publication->must_purge |= ok && has_dropped_secret(run);
    if (ok && run->shard)
        shard_run_complete(run, &unit_table);
    ok = ok && writer_publish(run->store, publication, error);
    publication->unit_table = NULL;
    unit_table_release(&unit_table);
    if (ok)
        report_problems(run, &problems);
    vector_release(&problems);
    return ok;
}

static bool tidy(struct run *run, GError **error)
{
    bool purges = writer_must_purge(run->store);
    bool ok = purges       ? writer_purge(run->store, error)
              : run->scope ? writer_tidy_lightly(run->store, error)
                           : writer_tidy(run->store, error);
    if (!ok)
        g_prefix_error(error, "the update is published, but its clean-up failed: ");
    else if (purges && writer_log_remains(run->store))
        run->request->on_warning(PURGE_WAITS_WARNING, true, run->request->data);
    return ok;
}

/* `store` is NULL if it failed to open. */
static bool update_whole(struct run *run, struct store *store, struct index_status *status,
                         GError **error)
{
    run_start(run, store);
    bool ok = run->store && (run->setup.kind != STORE_SHARD || shard_run_start(run, error)) &&
              find_changes(run, error) && read_files_and_revisions(run, error) &&
              publish(run, error) && tidy(run, error) && store_status(run->store, status, error) &&
              (!run->shard || shard_finish(run->store, error));
    run_end(run);
    return ok;
}

bool steps_run_whole(struct run *run, struct index_status *status, GError **error)
{
    run->started = g_get_monotonic_time();
    return update_whole(run, setup_open(&run->setup, run->request, error), status, error);
}

/* Links and revisions may show the text of a file that is left out. Only a whole run finds them. */
static bool withhold_everywhere(const struct update_request *request, const char *index_path,
                                GError **error)
{
    struct run run = {.request = request,
                      .started = g_get_monotonic_time(),
                      .setup.index_path = g_strdup(index_path)};
    bool ok =
        update_whole(&run, setup_reopen(&run.setup, true, error), &(struct index_status){0}, error);
    setup_clear(&run.setup);
    return ok;
}

bool steps_run_paths(const struct update_request *request, const char *index_path, char **paths,
                     bool is_observed, GError **error)
{
    struct run run = {.request = request,
                      .extends_piped_list = !is_observed,
                      .started = g_get_monotonic_time(),
                      .setup.index_path = g_strdup(index_path)};
    run_start(&run, setup_reopen(&run.setup, false, error));
    run.scope = run.store ? scope_paths(run.setup.root, (const char *const *)paths) : NULL;
    bool ok = run.store && find_changes(&run, error) && read_files(&run, error) &&
              publish(&run, error) && tidy(&run, error);
    bool has_withheld = run.publication.must_purge;
    run_end(&run);
    g_strfreev(run.scope);
    setup_clear(&run.setup);
    return ok && (!has_withheld || withhold_everywhere(request, index_path, error));
}
