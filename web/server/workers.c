#include "web/server/workers.h"

#include <malloc.h>
#include <stdatomic.h>

/* More than a small machine has cores, so that a few huge files leave room for quick pages. */
enum { MIN_THREADS = 4, MAX_THREADS = 32 };

struct workers {
    const char *index_path;
    job_function *run;
    GThreadPool *threads;
    GAsyncQueue *idle_snapshots; /* each keeps its connection to the index */
};

/* Each thread has its own heap, which would otherwise stay as large as it has ever been. */
static void return_free_memory(void)
{
    static _Atomic int64_t last_second;
    int64_t second = g_get_monotonic_time() / G_USEC_PER_SEC;
    if (atomic_exchange(&last_second, second) != second)
        malloc_trim(0);
}

static void work(void *job, void *data)
{
    struct workers *workers = data;
    struct snapshot *snapshot = g_async_queue_try_pop(workers->idle_snapshots);
    snapshot = snapshot ? snapshot : snapshot_new(workers->index_path);
    workers->run(job, snapshot);
    g_async_queue_push(workers->idle_snapshots, snapshot);
    return_free_memory();
}

struct workers *workers_new(const char *index_path, job_function *run, bool is_single)
{
    struct workers *workers = g_new(struct workers, 1);
    int count = is_single ? 1 : CLAMP((int)g_get_num_processors(), MIN_THREADS, MAX_THREADS);
    *workers =
        (struct workers){index_path, run, g_thread_pool_new(work, workers, count, TRUE, NULL),
                         g_async_queue_new_full((GDestroyNotify)snapshot_free)};
    return workers;
}

void workers_submit(struct workers *workers, void *job)
{
    g_thread_pool_push(workers->threads, job, NULL);
}

void workers_free(struct workers *workers)
{
    g_thread_pool_free(workers->threads, FALSE, TRUE);
    g_async_queue_unref(workers->idle_snapshots);
    g_free(workers);
}
