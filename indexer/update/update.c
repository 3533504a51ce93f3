#include "update/update.h"

#include "update/lock.h"
#include "update/queue.h"
#include "update/scope.h"
#include "update/steps.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static bool empty_queue(const struct update_request *request, const char *index_path,
                        GError **error)
{
    for (size_t done = 0; !queue_is_empty(index_path);) {
        g_auto(GStrv) paths = queue_next(index_path, &done, error);
        if (!paths || (*paths && !steps_run_paths(request, index_path, paths, false, error)))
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
    bool ok = lock >= 0 && steps_run_whole(&run, status, error);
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
    bool ok = lock >= 0 && steps_run_paths(request, request->index_path, paths, true, error);
    return serve_queue(request, request->index_path, lock, ok ? error : NULL) && ok;
}
