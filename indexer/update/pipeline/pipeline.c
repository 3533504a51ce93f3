#include "update/pipeline/pipeline.h"

#include "extract/analyser.h"
#include "update/pipeline/worker.h"
#include "util/bytes.h"
#include "util/parallel.h"

/* A thread is not worth its own segment for less than this. */
enum { BYTES_PER_THREAD_MIN = 256 << 10 };

enum { HUGE_PAGES_FROM_BYTES = 64 << 20 };

static size_t bytes_to_read(const struct pipeline_plan *plan)
{
    size_t bytes = 0;
    for (size_t i = 0; i < plan->job_count; i++)
        bytes += (size_t)plan->jobs[i].file->stamp.size;
    return bytes;
}

static unsigned worker_count(const struct pipeline_plan *plan, size_t bytes)
{
    size_t wanted = plan->threads ? plan->threads : g_get_num_processors();
    return (unsigned)MIN(MIN(wanted, plan->job_count), bytes / BYTES_PER_THREAD_MIN + 1);
}

/* Smaller segments cost time, so the lists may take no more than three quarters. */
static size_t memory_for_postings(const struct pipeline_plan *plan)
{
    size_t lists = plan->list_bytes + plan->job_count * (sizeof(struct job) + CLAIM_BYTES);
    return (size_t)plan->memory - MIN(lists, (size_t)plan->memory / 4 * 3);
}

static bool write_batch(struct store *store, const struct batch *batch, GError **error)
{
    struct slice bytes = slice_of_bytes(&batch->bytes);
    if (batch->is_segment)
        return writer_add_segment(store, bytes, batch->contents.items, batch->contents.count,
                                  error);
    struct reader records = reader_of(bytes);
    VECTOR_FOREACH (const struct new_content, content, &batch->contents) {
        struct slice text = get_slice(&records);
        if (!writer_add_content(store, content, text, get_slice(&records), error))
            return false;
    }
    return true;
}

/* After a failure it goes on taking batches, or the workers would wait for ever. */
static void write_batches(struct worker_pool *pool)
{
    const struct pipeline_plan *plan = pool->plan;
    struct update_progress progress;
    bool has_failed = false;
    for (struct batch *batch; worker_pool_receive(pool, &batch, &progress);) {
        GError *error = NULL;
        if (batch && !has_failed && !write_batch(plan->store, batch, &error)) {
            worker_pool_fail(pool, error);
            has_failed = true;
        }
        if (batch)
            worker_pool_return_batch(pool, batch);
        if (plan->on_progress)
            plan->on_progress(&progress, plan->data);
    }
}

/* The workers that do start take over the shares of the rest. */
static void run_worker_pool(struct worker_pool *pool)
{
    GPtrArray *threads = threads_start("worker", pool->size, worker_run, pool);
    for (unsigned i = threads->len; i < pool->size; i++)
        worker_pool_leave(pool);
    if (threads->len)
        write_batches(pool);
    else
        g_set_error(&pool->error, SEXTANT_ERROR, ERROR_FAILED,
                    "cannot start a thread to read the files; the limit on processes (ulimit -u) "
                    "or on memory is too low");
    g_ptr_array_unref(threads);
}

int64_t pipeline_analyser(enum language language, bool is_by_content, struct encoding encoding)
{
    uint64_t declared =
        encoding.name ? XXH3_64bits_withSeed(encoding.name, strlen(encoding.name), encoding.is_gits)
                      : 0;
    return (int64_t)(declared << 32 | (uint32_t)analyser_identity(language, is_by_content)) &
           (ANALYSER_CONVERTED - 1);
}

bool pipeline_run(const struct pipeline_plan *plan, int64_t *analysed, GError **error)
{
    *analysed = 0;
    size_t bytes = bytes_to_read(plan);
    unsigned size = worker_count(plan, bytes);
    if (size == 0)
        return true;

    struct worker_pool pool;
    bool is_ready = worker_pool_init(&pool, plan, size, &pool.error);
    pool.budget = memory_for_postings(plan) / size;
    /* They cost each thread some megabytes, which matters to a small run or share. */
    pool.uses_huge_pages =
        MIN(plan->memory, (int64_t)bytes) >= (int64_t)size * HUGE_PAGES_FROM_BYTES;
    if (is_ready)
        run_worker_pool(&pool);
    *analysed = g_hash_table_size(pool.claims);
    bool ok = !pool.error;
    if (!ok)
        g_propagate_error(error, g_steal_pointer(&pool.error));
    worker_pool_release(&pool);
    return ok;
}
