#include "workers.h"

#include <malloc.h>
#include <stdatomic.h>

/* More than a small machine has cores, so that a few huge files leave room for quick pages. */
enum { MIN_THREADS = 4, MAX_THREADS = 32 };

struct workers {
    const char *index_path;
    job_function *run;
    GAsyncQueue *jobs; /* in it, a pointer to this struct tells one thread to end */
    GPtrArray *threads;
};

/* Each thread has its own heap, which would otherwise stay as large as it has ever been. */
static void return_free_memory(void)
{
    static _Atomic int64_t last_second;
    int64_t second = g_get_monotonic_time() / G_USEC_PER_SEC;
    if (atomic_exchange(&last_second, second) != second)
        malloc_trim(0);
}

static void *work(void *data)
{
    struct workers *workers = data;
    struct query *query = query_new(workers->index_path);
    for (void *job; (job = g_async_queue_pop(workers->jobs)) != workers;) {
        workers->run(job, query);
        return_free_memory();
    }
    query_free(query);
    return NULL;
}

struct workers *workers_new(const char *index_path, job_function *run, bool needs_one)
{
    struct workers *workers = g_new(struct workers, 1);
    *workers = (struct workers){index_path, run, g_async_queue_new(), g_ptr_array_new()};

    guint cores = g_get_num_processors();
    for (guint i = 0; i < (needs_one ? 1 : CLAMP(cores, MIN_THREADS, MAX_THREADS)); i++)
        g_ptr_array_add(workers->threads, g_thread_new("page", work, workers));
    return workers;
}

void workers_submit(struct workers *workers, void *job)
{
    g_async_queue_push(workers->jobs, job);
}

void workers_free(struct workers *workers)
{
    for (guint i = 0; i < workers->threads->len; i++)
        g_async_queue_push(workers->jobs, workers);
    for (guint i = 0; i < workers->threads->len; i++)
        g_thread_join(workers->threads->pdata[i]);
    g_ptr_array_unref(workers->threads);
    g_async_queue_unref(workers->jobs);
    g_free(workers);
}
