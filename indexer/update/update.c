#include "update/update.h"

#include "config/index_location.h"
#include "git/heads.h"
#include "input/encodings.h"
#include "store/store.h"
#include "update/compile.h"
#include "update/draft.h"
#include "update/guard.h"
#include "update/lock.h"
#include "update/queue.h"
#include "update/revisions.h"
#include "update/run.h"
#include "update/scope.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void add_warning(GString *lines, const char *warning)
{
    g_autofree char *line = g_strdelimit(g_strdup(warning), "\n", ' ');
    g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", line);
}

/* One a line. The caller owns the text. */
static char *list_warnings(const struct run *run)
{
    GString *lines = g_string_new(NULL);
    VECTOR_FOREACH (const char *, warning, &run->tree.warnings)
        add_warning(lines, *warning);
    for (guint i = 0; i < run->tree.unmatched->len; i++) {
        g_autofree char *warning =
            g_strdup_printf(UNMATCHED_EXCLUDE_FORMAT, (char *)run->tree.unmatched->pdata[i]);
        add_warning(lines, warning);
    }
    const char *const *rules = settings_list(&run->setup.settings, SETTING_ENCODING);
    for (; !run->scope && rules && *rules; rules++) {
        g_autofree char *warning = g_strdup_printf("the encoding '%s' matches no file", *rules);
        if (!tree_has_match(&run->tree, *rules))
            add_warning(lines, warning);
    }
    g_autofree char *unused = run->scope || run->setup.saved_settings.file
                                  ? NULL
                                  : configuration_passed_over(run->setup.root);
    if (unused) {
        g_autofree char *warning = g_strdup_printf(
            "the exclude patterns of %s do not count, since that file is about a larger tree",
            unused);
        add_warning(lines, warning);
    }
    return g_string_free(lines, FALSE);
}

static void report_warnings(const struct run *run, const char *warnings, const char *earlier)
{
    g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
    g_auto(GStrv) known = g_strsplit(earlier, "\n", -1);
    for (char **line = lines; *line; line++)
        run->request->on_warning(*line, !g_strv_contains((const char *const *)known, *line),
                                 run->request->data);
}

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

static bool has_any_file(const struct tree *tree)
{
    VECTOR_FOREACH (const struct tree_file, file, &tree->files)
        if (!file->problem)
            return true;
    return false;
}

static void report_problems(const struct run *run, const problem_vector *problems)
{
    const struct update_request *request = run->request;
    VECTOR_FOREACH (const struct met_problem, met, problems)
        request->on_problem(&met->problem,
                            !met->is_known &&
                                !store_content_is_partial(run->store, met->former_content),
                            request->data);
    const struct run_report *report = &run->publication.report;
    if (run->scope || report->added + report->changed + report->unchanged > 0 ||
        (run->shard && has_any_file(&run->tree)))
        return;
    g_autofree char *message = guard_explain_empty(run->setup.root, &run->tree, &run->publication);
    request->on_warning(message, store_generation(run->store) == 0, request->data);
}

static bool is_allowed(const char *path, const void *tree)
{
    const struct tree_file *file = tree_find(tree, path);
    return file && !problem_withholds(file->problem);
}

static bool has_dropped_secret(const struct run *run)
{
    return run->publication.report.removed &&
           changes_drop_secret(run->setup.root, &run->known, is_allowed, &run->tree);
}

/* A shard may well lose its own last file, of the tree or of a project. */
static bool guard(const struct run *run, GError **error)
{
    if (run->shard && has_any_file(&run->tree))
        return guard_check_empty_projects(run->shard->manifest.empty_projects, &run->known, error);
    return guard_check(run->setup.root, run_setting(run, SETTING_PROJECTS), &run->tree, &run->known,
                       &run->publication, error);
}

/* The steps that need the whole tree. */
static bool survey(struct run *run, struct unit_table *unit_table, GError **error)
{
    struct publication *publication = &run->publication;
    struct compile_plan plan = {run->store,  &run->setup, run->request,
                                &run->known, publication, run->shard};
    publication->unit_table = unit_table;
    return (run->request->force || guard(run, error)) && compile_units(&plan, unit_table, error);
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
    g_autofree char *warnings = list_warnings(run);
    if (earlier)
        report_warnings(run, warnings, earlier);
    publication->warnings = run->scope ? earlier : warnings;
    publication->readers = run->readers;
    publication->is_whole = !run->scope;
    note_time(run); /* a first run publishes before its units too */
    bool ok = earlier && (run->scope || survey(run, &unit_table, error));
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

static bool run_whole(struct run *run, bool is_as_remembered, struct index_status *status,
                      GError **error)
{
    run->started = g_get_monotonic_time();
    run_start(run, is_as_remembered ? setup_reopen(&run->setup, true, error)
                                    : setup_open(&run->setup, run->request, error));
    bool ok = run->store && (run->setup.kind != STORE_SHARD || shard_run_start(run, error)) &&
              find_changes(run, error) && read_files_and_revisions(run, error) &&
              publish(run, error) && tidy(run, error) && store_status(run->store, status, error) &&
              (!run->shard || shard_finish(run->store, error));
    run_end(run);
    return ok;
}

/* Links and revisions may show the text of a file that is left out. Only a whole run finds them. */
static bool withhold_everywhere(const struct update_request *request, const char *index_path,
                                GError **error)
{
    struct run run = {.request = request, .setup.index_path = g_strdup(index_path)};
    bool ok = run_whole(&run, true, &(struct index_status){0}, error);
    setup_clear(&run.setup);
    return ok;
}

static bool run_part(const struct update_request *request, const char *index_path, char **paths,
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

static bool empty_queue(const struct update_request *request, const char *index_path,
                        GError **error)
{
    for (size_t done = 0; !queue_is_empty(index_path);) {
        g_auto(GStrv) paths = queue_next(index_path, &done, error);
        if (!paths || (*paths && !run_part(request, index_path, paths, false, error)))
            return false;
    }
    return true;
}

/* Closes `lock`. Whoever found it taken counts on us for the queue, up to that very moment. */
static bool serve_queue(const struct update_request *request, const char *index_path, int lock,
                        GError **error)
{
    while (lock >= 0) {
        bool ok = empty_queue(request, index_path, error);
        close(lock);
        if (!ok)
            return false;
        lock = queue_is_empty(index_path) ? -1 : lock_acquire(index_path, false, NULL);
    }
    return true;
}

void update_unlock(const struct update_request *request, const char *index_path, int lock,
                   bool warns)
{
    g_autoptr(GError) problem = NULL;
    if (!serve_queue(request, index_path, lock, &problem) && warns) {
        g_prefix_error(&problem, "files that were saved meanwhile wait for the next run: ");
        request->on_warning(problem->message, true, request->data);
    }
}

bool update_run(const struct update_request *request, struct index_status *status, GError **error)
{
    struct run run = {.request = request};
    int lock = setup_prepare(&run.setup, request, error)
                   ? lock_acquire(run.setup.index_path, request->wait, error)
                   : -1;
    bool ok = lock >= 0 && run_whole(&run, false, status, error);
    update_unlock(request, run.setup.index_path, lock, ok);
    setup_clear(&run.setup);
    return ok;
}

bool update_paths(const struct update_request *request, const char *const *paths, bool *is_queued,
                  GError **error)
{
    g_autofree char *index_path = realpath(request->index_path, NULL);
    if (!index_path)
        return fail(error, ERROR_NO_INDEX, "cannot open the index %s: %s", request->index_path,
                    g_strerror(errno));
    if (!writer_may_replace(index_path, STORE_INDEX, error) ||
        !scope_check(index_path, paths, error) || !queue_add(index_path, paths, error))
        return false;
    int lock = lock_acquire(index_path, request->wait, error);
    *is_queued = g_error_matches(*error, SEXTANT_ERROR, ERROR_BUSY);
    if (*is_queued)
        g_clear_error(error);
    return lock < 0 ? *is_queued : serve_queue(request, index_path, lock, error);
}

bool update_observed_paths(const struct update_request *request, char **paths, GError **error)
{
    int lock = lock_acquire(request->index_path, true, error);
    bool ok = lock >= 0 && run_part(request, request->index_path, paths, true, error);
    return serve_queue(request, request->index_path, lock, ok ? error : NULL) && ok;
}
