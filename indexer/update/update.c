#include "update/update.h"

#include "git/heads.h"
#include "input/encodings.h"
#include "input/path_list.h"
#include "store/store.h"
#include "update/changes.h"
#include "update/compile.h"
#include "update/guard.h"
#include "update/lock.h"
#include "update/protection.h"
#include "update/queue.h"
#include "update/scope.h"
#include "update/setup.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

struct run {
    const struct update_request *request;
    int64_t started; /* monotonic */
    struct setup setup;
    char **scope; /* the paths from the root that it is confined to, or NULL */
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

/* A list that came through a pipe cannot be read again, but the index has its paths. Files that
 * are updated singly join it, or leave it if they are gone. */
static char **piped_files(const struct run *run)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    VECTOR_FOREACH (const struct file_state, file, &run->known)
        g_ptr_array_add(paths, (char *)file->path);
    for (char **path = run->scope; path && *path; path++)
        g_ptr_array_add(paths, *path);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(run->setup.root, paths->pdata[i], NULL);
        if (!run->scope || g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(files, paths->pdata[i]);
    }
    return g_strv_builder_end(files);
}

static char **remembered_files(const struct run *run, const char *list, GError **error)
{
    g_autoptr(GError) problem = NULL;
    char **files = NULL;
    if (strcmp(list, "-") != 0)
        files = path_list_read(list, &problem);
    else if (run->known.count || run->scope)
        files = piped_files(run);
    if (!files)
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                    "%s; give --files-from again, or --forget files-from to index the whole tree",
                    problem ? problem->message : "the list of files came from a pipe");
    return files;
}

static void report_walk(const struct run *run)
{
    const struct update_request *request = run->request;
    VECTOR_FOREACH (const char *, warning, &run->tree.warnings)
        request->on_warning(*warning, true, request->data);
    const char *const *lines =
        settings_list(&run->setup.saved_settings.configured, SETTING_EXCLUDE);
    for (guint i = 0; i < run->tree.unmatched->len; i++) {
        const char *pattern = run->tree.unmatched->pdata[i];
        g_autofree char *message =
            g_strdup_printf("the exclude pattern '%s' matches nothing", pattern);
        request->on_warning(message,
                            run->setup.has_new_excludes && lines && g_strv_contains(lines, pattern),
                            request->data);
    }
}

/* Makes the index as private as `allowed`, and walks for the readers that it has then. */
static bool walk_for(struct run *run, struct walk_rules *rules, struct readers allowed,
                     GError **error)
{
    const char *index_path = run->setup.index_path;
    struct readers before = readers_of_copy(index_path);
    if (!protection_narrow(index_path, allowed, error))
        return false;
    rules->readers = readers_of_copy(index_path);
    if (rules->readers.class != before.class && store_generation(run->store) > 0)
        run->request->on_warning("the tree is private, so the index is now as private", true,
                                 run->request->data);
    tree_release(&run->tree);
    return tree_walk(&run->tree, rules, error);
}

/* A tree is private as a whole if its root is, a folder above that, or all that it holds. A folder
 * that hides the index too may be opened one day, so the index takes no private file on its
 * strength alone. */
static bool walk(struct run *run, struct walk_rules *rules, GError **error)
{
    if (!walk_for(run, rules, readers_of_path(rules->root, rules->index_path), error))
        return false;
    if (run->tree.private_readers.class == READERS_ALL)
        return true;
    bool is_all_left_out = !run->scope;
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        is_all_left_out &= file->problem != NULL;
    struct readers allowed =
        is_all_left_out ? run->tree.private_readers : readers_of_path(rules->root, NULL);
    return readers_include(allowed, rules->readers) || walk_for(run, rules, allowed, error);
}

static bool find_changes(struct run *run, GError **error)
{
    const char *const *given = run->scope ? NULL : run->request->files;
    const char *list = settings_text(&run->setup.settings, SETTING_FILES_FROM);
    g_auto(GStrv) files = NULL;
    if (list && !given && !(files = remembered_files(run, list, error)))
        return false;
    /* A list that came with the tree may narrow git's rules, but not overrule them. */
    const struct saved_settings *saved_settings = &run->setup.saved_settings;
    bool is_users_list =
        list && (saved_settings->is_named || saved_settings->given.values[SETTING_FILES_FROM]);
    struct walk_rules rules = {.root = run->setup.root,
                               .index_path = run->setup.index_path,
                               .excludes = settings_list(&run->setup.settings, SETTING_EXCLUDE),
                               .files = files ? (const char *const *)files : given,
                               .only = (const char *const *)run->scope,
                               .size_limit = setting(run, SETTING_MAX_FILE_SIZE),
                               .skips_dotfiles = !setting(run, SETTING_DOTFILES),
                               .skips_file_links = !setting(run, SETTING_FILE_LINKS),
                               .skips_folder_links = !setting(run, SETTING_FOLDER_LINKS),
                               .follow_links = setting(run, SETTING_FOLLOW_LINKS),
                               .use_gitignore = !is_users_list && setting(run, SETTING_GITIGNORE)};
    if (!walk(run, &rules, error) ||
        !tree_find_encodings(&run->tree, rules.root,
                             settings_list(&run->setup.settings, SETTING_ENCODING), error))
        return false;
    report_walk(run);
    changes_plan(&run->tree, &run->known, settings_list(&run->setup.settings, SETTING_LANGUAGE),
                 &run->jobs);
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
    if (run->scope || report->added + report->changed + report->unchanged > 0)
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

/* The steps that need the whole tree. */
static bool survey(struct run *run, struct unit_table *unit_table, GError **error)
{
    struct publication *publication = &run->publication;
    struct compile_plan plan = {run->store, &run->setup, run->request, &run->known, publication};
    publication->unit_table = unit_table;
    return (run->request->force || guard_check(run->setup.root, setting(run, SETTING_PROJECTS),
                                               &run->tree, &run->known, publication, error)) &&
           compile_units(&plan, unit_table, error);
}

static bool publish(struct run *run, GError **error)
{
    struct publication *publication = &run->publication;
    problem_vector problems = {0};
    changes_collect(&run->tree, &run->known, &run->jobs, publication, &problems);
    g_autofree char *heads = run->scope ? store_heads(run->store, error) : find_heads(run);
    publication->heads = heads;
    struct unit_table unit_table = {0};
    bool ok = heads && (run->scope || survey(run, &unit_table, error));
    publication->report.finished = g_get_real_time() / G_USEC_PER_SEC;
    publication->report.duration_ms = (g_get_monotonic_time() - run->started) / 1000;
    ok = ok && writer_publish(run->store, publication, error);
    publication->unit_table = NULL;
    unit_table_release(&unit_table);
    if (ok)
        report_problems(run, &problems);
    vector_release(&problems);
    return ok;
}

/* Whether a file that the index held has gone, and may have become private. An update of single
 * paths does not record a private folder above them. */
static bool has_dropped_private(const struct run *run)
{
    if (run->tree.private_readers.class == READERS_ALL || !run->publication.report.removed)
        return false;
    g_autoptr(GHashTable) private = g_hash_table_new(g_str_hash, g_str_equal);
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        if (g_strcmp0(file->problem, PROBLEM_PRIVATE) == 0)
            g_hash_table_add(private, (char *)file->path);
    VECTOR_FOREACH (const struct file_state, file, &run->known)
        if (file->content && (run->scope || g_hash_table_contains(private, file->path) ||
                              path_is_below_any(private, file->path)))
            return true;
    return false;
}

static bool tidy(struct run *run, GError **error)
{
    if (has_dropped_private(run) ? writer_purge(run->store, error)
        : run->scope             ? writer_tidy_lightly(run->store, error)
                                 : writer_tidy(run->store, error))
        return true;
    g_prefix_error(error, "the update is published, but its clean-up failed: ");
    return false;
}

static void run_start(struct run *run, struct store *store)
{
    run->store = store;
    run->known_strings = g_string_chunk_new(1 << 16);
    run->publication =
        (struct publication){.root = run->setup.root, .saved_settings = &run->setup.saved_settings};
}

static void run_end(struct run *run)
{
    store_close(run->store);
    tree_release(&run->tree);
    vector_release(&run->known);
    g_string_chunk_free(run->known_strings);
    vector_release(&run->jobs);
    vector_release(&run->publication.added);
    vector_release(&run->publication.removed);
    vector_release(&run->publication.restamped);
}

static bool run_whole(struct run *run, struct index_status *status, GError **error)
{
    run->started = g_get_monotonic_time();
    run_start(run, setup_open(&run->setup, run->request, error));
    bool ok = run->store &&
              writer_current_files(run->store, &run->known, run->known_strings, error) &&
              find_changes(run, error) && read_files(run, error) && publish(run, error) &&
              tidy(run, error) && store_status(run->store, status, error);
    run_end(run);
    return ok;
}

static bool run_part(const struct update_request *request, const char *index_path, char **paths,
                     GError **error)
{
    struct run run = {.request = request,
                      .started = g_get_monotonic_time(),
                      .setup.index_path = g_strdup(index_path)};
    run_start(&run, setup_reopen(&run.setup, error));
    run.scope = run.store ? scope_paths(run.setup.root, (const char *const *)paths) : NULL;
    bool ok = run.store &&
              scope_known_files(run.store, run.scope, &run.known, run.known_strings, error) &&
              find_changes(&run, error) && read_files(&run, error) && publish(&run, error) &&
              tidy(&run, error);
    run_end(&run);
    g_strfreev(run.scope);
    setup_clear(&run.setup);
    return ok;
}

static bool empty_queue(const struct update_request *request, const char *index_path,
                        GError **error)
{
    for (size_t done = 0; !queue_is_empty(index_path);) {
        g_auto(GStrv) paths = queue_next(index_path, &done, error);
        if (!paths || (*paths && !run_part(request, index_path, paths, error)))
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

bool update_run(const struct update_request *request, struct index_status *status, GError **error)
{
    struct run run = {.request = request};
    int lock = setup_prepare(&run.setup, request, error)
                   ? lock_acquire(run.setup.index_path, request->wait, error)
                   : -1;
    bool ok = lock >= 0 && run_whole(&run, status, error);
    g_autoptr(GError) problem = NULL;
    if (!serve_queue(request, run.setup.index_path, lock, &problem) && ok) {
        g_prefix_error(&problem, "files that were saved meanwhile wait for the next run: ");
        request->on_warning(problem->message, true, request->data);
    }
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
    if (!writer_may_replace(index_path, error) || !scope_check(index_path, paths, error) ||
        !queue_add(index_path, paths, error))
        return false;
    int lock = lock_acquire(index_path, request->wait, error);
    *is_queued = g_error_matches(*error, SEXTANT_ERROR, ERROR_BUSY);
    if (*is_queued)
        g_clear_error(error);
    return lock < 0 ? *is_queued : serve_queue(request, index_path, lock, error);
}
