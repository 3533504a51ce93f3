#include "update/update.h"

#include "history/heads.h"
#include "tree/path_list.h"
#include "update/changes.h"
#include "update/compile.h"
#include "update/guard.h"
#include "update/lock.h"
#include "update/setup.h"

#include <unistd.h>

struct run {
    const struct update_request *request;
    int64_t started; /* monotonic */
    struct setup setup;
    struct store *store;
    struct tree tree;
    file_state_vector known;
    GStringChunk *known_strings;
    job_vector jobs;
    struct publication publication;
};

static int64_t setting(const struct run *run, enum setting which)
{
    return settings_number(&run->setup.settings, which);
}

/* A list that came through a pipe cannot be read again, but the index has its paths. */
static char **remembered_files(const struct run *run, const char *list, GError **error)
{
    g_autoptr(GError) problem = NULL;
    char **files = NULL;
    if (strcmp(list, "-") != 0) {
        files = path_list_read(list, &problem);
    } else if (run->known.count) {
        files = g_new0(char *, run->known.count + 1);
        for (size_t i = 0; i < run->known.count; i++)
            files[i] = g_strdup(run->known.items[i].path);
    }
    if (!files)
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                    "%s; give --files-from again, or --forget files-from to index the whole tree",
                    problem ? problem->message : "the list of files came from a pipe");
    return files;
}

static bool find_changes(struct run *run, GError **error)
{
    if (!writer_current_files(run->store, &run->known, run->known_strings, error))
        return false;
    const char *list = settings_text(&run->setup.settings, SETTING_FILES_FROM);
    g_auto(GStrv) files = NULL;
    if (list && !run->request->files && !(files = remembered_files(run, list, error)))
        return false;
    struct walk_rules rules = {.root = run->setup.root,
                               .index_path = run->setup.index_path,
                               .excludes = settings_list(&run->setup.settings, SETTING_EXCLUDE),
                               .files = files ? (const char *const *)files : run->request->files,
                               .size_limit = setting(run, SETTING_MAX_FILE_SIZE),
                               .follow_links = setting(run, SETTING_FOLLOW_LINKS),
                               .use_gitignore = setting(run, SETTING_GITIGNORE)};
    if (!tree_walk(&run->tree, &rules, error))
        return false;
    changes_plan(&run->tree, &run->known, &run->jobs);
    return true;
}

static bool read_files(struct run *run, GError **error)
{
    struct pipeline_plan plan = {.store = run->store,
                                 .index_path = run->setup.index_path,
                                 .root = run->setup.root,
                                 .jobs = run->jobs.items,
                                 .job_count = run->jobs.count,
                                 .size_limit = setting(run, SETTING_MAX_FILE_SIZE),
                                 .memory = setting(run, SETTING_MEMORY),
                                 .threads = (unsigned)setting(run, SETTING_JOBS),
                                 .request = run->request};
    return writer_start(run->store, &run->publication, &plan.first_id, error) &&
           pipeline_run(&plan, &run->publication.report.analysed, error);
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
    if (report->added + report->changed + report->unchanged > 0)
        return;
    g_autofree char *message = guard_explain_empty(run->setup.root, &run->tree, &run->publication);
    request->on_warning(message, store_generation(run->store) == 0, request->data);
}

static char *find_heads(const struct run *run)
{
    struct heads *heads = heads_new(run->setup.root);
    VECTOR_FOREACH (const struct file_state, file, &run->known)
        heads_note_file(heads, file->path);
    VECTOR_FOREACH (const struct file_state, file, &run->publication.added)
        heads_note_file(heads, file->path);
    return heads_finish(heads);
}

static bool publish(struct run *run, GError **error)
{
    struct publication *publication = &run->publication;
    problem_vector problems = {0};
    changes_collect(&run->tree, &run->known, &run->jobs, publication, &problems);
    g_autofree char *heads = find_heads(run);
    publication->heads = heads;
    struct ledger ledger = {0};
    struct compile_plan plan = {run->store, &run->setup, run->request, &run->known, publication};
    bool ok = (run->request->force || guard_check(run->setup.root, setting(run, SETTING_PROJECTS),
                                                  &run->tree, &run->known, publication, error)) &&
              compile_units(&plan, &ledger, error);
    publication->ledger = &ledger;
    publication->report.finished = g_get_real_time() / G_USEC_PER_SEC;
    publication->report.duration_ms = (g_get_monotonic_time() - run->started) / 1000;
    ok = ok && writer_publish(run->store, publication, error);
    publication->ledger = NULL;
    ledger_release(&ledger);
    if (ok)
        report_problems(run, &problems);
    vector_release(&problems);
    return ok;
}

static bool tidy(struct run *run, GError **error)
{
    if (writer_tidy(run->store, error))
        return true;
    g_prefix_error(error, "the update is published, but its clean-up failed: ");
    return false;
}

static bool run_locked(struct run *run, struct index_status *status, GError **error)
{
    run->started = g_get_monotonic_time();
    run->known_strings = g_string_chunk_new(1 << 16);
    run->store = setup_open(&run->setup, run->request, error);
    run->publication = (struct publication){.root = run->setup.root, .recipe = &run->setup.recipe};
    bool ok = run->store && find_changes(run, error) && read_files(run, error) &&
              publish(run, error) && tidy(run, error) && store_status(run->store, status, error);
    store_close(run->store);
    tree_release(&run->tree);
    vector_release(&run->known);
    g_string_chunk_free(run->known_strings);
    vector_release(&run->jobs);
    vector_release(&run->publication.added);
    vector_release(&run->publication.removed);
    vector_release(&run->publication.restamped);
    return ok;
}

bool update_run(const struct update_request *request, struct index_status *status, GError **error)
{
    struct run run = {.request = request};
    int lock = setup_prepare(&run.setup, request, error)
                   ? lock_acquire(run.setup.index_path, request->wait, error)
                   : -1;
    bool ok = lock >= 0 && run_locked(&run, status, error);
    if (lock >= 0)
        close(lock);
    setup_clear(&run.setup);
    return ok;
}
