#include "update/watch/watch.h"

#include "update/watch/watcher.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* How long it may be until the next whole run, in milliseconds. */
enum {
    AFTER_SAVES = 30 * 1000,  /* of quiet: single paths run no compiler, and merge little */
    AT_REST = 10 * 60 * 1000, /* for what raises no event, such as another run's new rules */
    AFTER_FAILURE = 5 * 1000,
    UNWATCHED = 1000,
    UNWATCHED_RUNS = 10, /* or as long as so many runs take, if that is more */
};

struct watch {
    struct update_request request; /* for the runs after the first */
    void (*on_update)(const struct index_status *status, void *data);
    struct watcher *watcher;
    int64_t quickest_ms; /* of those runs; 0 before the first */
    char *failure;       /* of the last run, or NULL */
    bool has_warned;     /* that the tree is not watched */
};

/* Reads the file that the first run had, as it is now. */
static bool read_again(const struct configuration *first, struct configuration *now, GError **error)
{
    if (!first->path)
        return true;
    g_autofree char *folder = g_path_get_dirname(first->path);
    return first->tree ? configuration_read_in(now, folder, error)
                       : configuration_read(now, first->path, error);
}

static bool run_whole(struct watch *watch, GError **error)
{
    struct configuration configuration = {0};
    struct update_request request = watch->request;
    request.configuration = &configuration;
    struct index_status status;
    bool ok = read_again(watch->request.configuration, &configuration, error) &&
              update_run(&request, &status, error);
    configuration_clear(&configuration);
    if (!ok)
        return false;
    watcher_drop_unvisited(watch->watcher);
    const struct run_report *report = &status.last_run;
    if (!watch->quickest_ms || report->duration_ms < watch->quickest_ms)
        watch->quickest_ms = MAX(report->duration_ms, 1);
    if (report->added || report->changed || report->removed)
        watch->on_update(&status, request.data);
    return true;
}

static void warn_if_unwatched(struct watch *watch)
{
    const char *trouble = watcher_trouble(watch->watcher);
    if (!trouble || watch->has_warned)
        return;
    g_autofree char *message = g_strdup_printf(
        "cannot watch the tree, so it is walked every few seconds instead: %s", trouble);
    watch->request.on_warning(message, true, watch->request.data);
    watch->has_warned = true;
}

static void note_outcome(struct watch *watch, const GError *failure)
{
    if (failure && g_strcmp0(watch->failure, failure->message) != 0) {
        g_autofree char *message =
            g_strdup_printf("an update failed, and will be tried again: %s", failure->message);
        watch->request.on_warning(message, true, watch->request.data);
    }
    g_free(watch->failure);
    watch->failure = failure ? g_strdup(failure->message) : NULL;
}

static bool has_index(const struct watch *watch, GError **error)
{
    const char *path = watch->request.index_path;
    return access(path, F_OK) == 0 ||
           fail(error, ERROR_NO_INDEX, "stopped watching for %s: %s", path, g_strerror(errno));
}

static void follow_changes(struct watch *watch, GError **error)
{
    for (int64_t patience = AT_REST;;) {
        warn_if_unwatched(watch);
        if (watcher_trouble(watch->watcher))
            patience = MAX(UNWATCHED, UNWATCHED_RUNS * watch->quickest_ms);
        g_auto(GStrv) paths = watcher_wait(watch->watcher, patience);
        if (!has_index(watch, error))
            return;
        bool is_whole = !paths || watch->failure;
        g_autoptr(GError) failure = NULL;
        if (is_whole)
            run_whole(watch, &failure);
        else
            update_observed_paths(&watch->request, paths, &failure);
        if (failure && !has_index(watch, error))
            return;
        note_outcome(watch, failure);
        patience = failure ? AFTER_FAILURE : is_whole ? AT_REST : AFTER_SAVES;
    }
}

void update_watch(const struct update_request *request,
                  void (*on_update)(const struct index_status *status, void *data), GError **error)
{
    struct watcher *watcher = watcher_new(request->configuration->path);
    struct update_request first = *request;
    first.observer = watcher_observer(watcher);
    struct index_status status;
    g_autofree char *index_path = NULL;
    if (update_run(&first, &status, error) && !(index_path = realpath(request->index_path, NULL)))
        g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX, "cannot open the index %s: %s",
                    request->index_path, g_strerror(errno));

    /* The index remembers the others, and another run may change them. */
    struct settings options = {0};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (!setting_specs[setting].is_remembered)
            settings_copy(&options, request->options, setting);
    struct watch watch = {first, on_update, .watcher = watcher};
    watch.request.index_path = index_path;
    watch.request.needs_index = true; /* a new one would lack the rules that this one remembers */
    watch.request.options = &options;
    watch.request.files = NULL;
    watch.request.force = watch.request.root_is_found = false;
    watch.request.wait = true;
    memset(watch.request.forget, 0, sizeof watch.request.forget);
    if (index_path) {
        watcher_ignore_index(watcher, index_path);
        on_update(&status, request->data);
        follow_changes(&watch, error);
    }
    g_free(watch.failure);
    settings_clear(&options);
    watcher_free(watcher);
}
