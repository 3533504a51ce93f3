#include "update/update.h"

#include "config/index_location.h"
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
    size_t next_known; /* the one that the walk is likely to meet next */
    char *readers;     /* for the publication */
    job_vector jobs;
    bool has_private_unit; /* whose earlier facts may hold private text */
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
        g_autofree char *warning = g_strdup_printf("the exclude pattern '%s' matches nothing",
                                                   (char *)run->tree.unmatched->pdata[i]);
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

static int compare_with_state(const void *path, const void *file)
{
    return strcmp(path, ((const struct file_state *)file)->path);
}

static bool was_admitted(const char *path, struct stamp stamp, void *data)
{
    struct run *run = data;
    const struct file_state *known = run->known.items;
    const struct file_state *file =
        run->next_known < run->known.count && strcmp(known[run->next_known].path, path) == 0
            ? &known[run->next_known]
            : bsearch(path, known, run->known.count, sizeof *known, compare_with_state);
    if (file)
        run->next_known = (size_t)(file - known) + 1;
    return file && file->content && stamp_equal(file->stamp, stamp);
}

/* Spares the walk an ACL lookup for each unchanged file, unless the index has other readers now. */
static bool trust_earlier_walk(struct run *run, struct walk_rules *rules, GError **error)
{
    g_autofree char *earlier = store_readers(run->store, error);
    if (!earlier)
        return false;
    g_autofree char *now = g_strdup_printf("%d %u %u %u", (int)rules->readers.class,
                                           rules->readers.owner, rules->readers.group, geteuid());
    bool are_same = strcmp(now, earlier) == 0;
    rules->was_admitted = are_same && run->known.count ? was_admitted : NULL;
    rules->data = run;
    g_free(run->readers);
    run->readers = are_same || !run->scope ? g_steal_pointer(&now) : NULL;
    return true;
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
    return trust_earlier_walk(run, rules, error) && tree_walk(&run->tree, rules, error);
}

/* A tree is private as a whole if its root is, a folder above that, or all that it holds.
 * A private folder that holds both the tree and the index is passed over at first. If the tree has
 * private files, the index gets that folder's privacy before it takes them in. */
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
    struct compile_plan plan = {run->store,  &run->setup, run->request,
                                &run->known, publication, &run->has_private_unit};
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
    g_autofree char *earlier = heads ? store_warnings(run->store, error) : NULL;
    g_autofree char *warnings = list_warnings(run);
    if (earlier)
        report_warnings(run, warnings, earlier);
    publication->warnings = run->scope ? earlier : warnings;
    publication->readers = run->readers;
    publication->is_whole = !run->scope;
    bool ok = earlier && (run->scope || survey(run, &unit_table, error));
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

/* Whether the index held a file that is still there, but is now private or left out by a rule. */
static bool has_dropped_secret(const struct run *run)
{
    if (!run->publication.report.removed)
        return false;
    g_autoptr(GHashTable) allowed = g_hash_table_new(g_str_hash, g_str_equal);
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        if (g_strcmp0(file->problem, PROBLEM_PRIVATE) != 0)
            g_hash_table_add(allowed, (char *)file->path);
    VECTOR_FOREACH (const struct file_state, file, &run->known) {
        if (!file->content || g_hash_table_contains(allowed, file->path))
            continue;
        g_autofree char *path = g_build_filename(run->setup.root, file->path, NULL);
        struct stat status;
        if (lstat(path, &status) == 0 ? !S_ISDIR(status.st_mode) : errno == EACCES)
            return true;
    }
    return false;
}

static bool tidy(struct run *run, GError **error)
{
    bool purges = run->has_private_unit || has_dropped_secret(run);
    bool ok = purges       ? writer_purge(run->store, error)
              : run->scope ? writer_tidy_lightly(run->store, error)
                           : writer_tidy(run->store, error);
    if (!ok)
        g_prefix_error(error, "the update is published, but its clean-up failed: ");
    else if (purges && writer_log_remains(run->store))
        run->request->on_warning("a reader is using the index, so the text that is now left out "
                                 "stays in its files until the next run",
                                 true, run->request->data);
    return ok;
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
    g_free(run->readers);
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
