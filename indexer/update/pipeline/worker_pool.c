#include "update/pipeline/worker_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { QUEUED_BYTES_MAX = 16 << 20, LARGE_BYTES_MAX = 32 << 20, RECEIVE_WAIT_US = 100000 };

enum { ID_RUN_MAX = 256, SPARE_BYTES_MAX = 2 << 20, SPARE_BATCHES_MAX = 8 };

struct content_claim {
    struct content_hash hash;
    int64_t analyser;
    int64_t id;
};

static guint claim_hash(const void *claim)
{
    guint hash;
    memcpy(&hash, claim, sizeof hash);
    return hash;
}

static gboolean claim_equal(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(struct content_claim, id)) == 0;
}

static void batch_free(void *data)
{
    struct batch *batch = data;
    vector_release(&batch->bytes);
    vector_release(&batch->contents);
    g_free(batch);
}

bool worker_pool_init(struct worker_pool *pool, const struct pipeline_plan *plan, unsigned size,
                      GError **error)
{
    *pool = (struct worker_pool){
        .plan = plan,
        .size = size,
        .working = size,
        .shares = g_new(struct share, size),
        .claims = g_hash_table_new(claim_hash, claim_equal),
        .next_id = plan->first_id,
        .progress.files_total = (int64_t)plan->job_count,
    };
    g_mutex_init(&pool->mutex);
    g_cond_init(&pool->changed);
    for (size_t i = 0; i < size; i++)
        pool->shares[i] =
            (struct share){plan->job_count * i / size, plan->job_count * (i + 1) / size};
    for (size_t i = 0; i < plan->job_count; i++)
        pool->progress.bytes_total += plan->jobs[i].file->stamp.size;

    pool->root = open(plan->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (pool->root < 0)
        return fail(error, ERROR_FAILED, "cannot read the source root %s: %s", plan->root,
                    g_strerror(errno));
    if (plan->first_id == 1)
        return true;
    pool->reader = store_open(plan->index_path, error);
    return pool->reader != NULL;
}

void worker_pool_release(struct worker_pool *pool)
{
    if (pool->root >= 0)
        close(pool->root);
    store_close(pool->reader);
    g_hash_table_unref(pool->claims);
    arena_release(&pool->claim_arena);
    g_queue_clear_full(&pool->spare_batches, batch_free);
    g_free(pool->shares);
    g_clear_error(&pool->error);
    g_cond_clear(&pool->changed);
    g_mutex_clear(&pool->mutex);
}

unsigned worker_pool_enter(struct worker_pool *pool)
{
    g_mutex_lock(&pool->mutex);
    unsigned worker = pool->entered++;
    g_mutex_unlock(&pool->mutex);
    return worker;
}

/* Takes the far half of the largest share, so that each worker stays among its own folders. */
static void steal(struct worker_pool *pool, struct share *empty)
{
    struct share *largest = empty;
    for (struct share *share = pool->shares; share < pool->shares + pool->size; share++)
        if (share->end - share->next > largest->end - largest->next)
            largest = share;
    struct share half = {largest->next + (largest->end - largest->next) / 2, largest->end};
    largest->end = half.next;
    *empty = half;
}

struct job *worker_pool_next_job(struct worker_pool *pool, unsigned worker, int64_t done_bytes)
{
    g_mutex_lock(&pool->mutex);
    pool->progress.files_done += done_bytes >= 0;
    pool->progress.bytes_done += MAX(done_bytes, 0);
    if (done_bytes >= LARGE_FILE_BYTES) {
        pool->large_bytes -= done_bytes;
        g_cond_broadcast(&pool->changed);
    }
    struct share *share = &pool->shares[worker];
    if (share->next == share->end)
        steal(pool, share);
    struct job *job =
        share->next < share->end && !pool->error ? &pool->plan->jobs[share->next++] : NULL;
    if (job && job->file->stamp.size >= LARGE_FILE_BYTES) {
        while (pool->large_bytes && pool->large_bytes + job->file->stamp.size > LARGE_BYTES_MAX)
            g_cond_wait(&pool->changed, &pool->mutex);
        pool->large_bytes += job->file->stamp.size;
    }
    g_mutex_unlock(&pool->mutex);
    return job;
}

bool worker_pool_claim(struct worker_pool *pool, struct id_run *ids, struct new_content *content)
{
    struct content_claim claim = {.hash = content->hash, .analyser = content->analyser};
    g_mutex_lock(&pool->mutex);
    const struct content_claim *earlier = g_hash_table_lookup(pool->claims, &claim);
    content->id = earlier ? earlier->id : 0;
    if (!earlier && pool->reader && !pool->error)
        store_find_content(pool->reader, content, &pool->error);
    bool is_new = content->id == 0 && !pool->error;
    if (is_new) {
        if (ids->next == ids->end) {
            /* Short at first, so that a small update wastes few. */
            int64_t length = MIN(g_hash_table_size(pool->claims) + 1, ID_RUN_MAX);
            *ids = (struct id_run){pool->next_id, pool->next_id + length};
            pool->next_id += length;
        }
        content->id = claim.id = ids->next++;
        g_hash_table_add(pool->claims, memcpy(arena_alloc(&pool->claim_arena, sizeof claim), &claim,
                                              sizeof claim));
    }
    g_mutex_unlock(&pool->mutex);
    return is_new;
}

struct batch *worker_pool_new_batch(struct worker_pool *pool, bool is_segment)
{
    g_mutex_lock(&pool->mutex);
    struct batch *batch = is_segment ? NULL : g_queue_pop_head(&pool->spare_batches);
    g_mutex_unlock(&pool->mutex);
    if (!batch)
        batch = g_new0(struct batch, 1);
    batch->is_segment = is_segment;
    return batch;
}

void worker_pool_return_batch(struct worker_pool *pool, struct batch *batch)
{
    batch->bytes.count = batch->contents.count = 0;
    g_mutex_lock(&pool->mutex);
    bool is_kept =
        batch->bytes.capacity <= SPARE_BYTES_MAX && pool->spare_batches.length < SPARE_BATCHES_MAX;
    if (is_kept)
        g_queue_push_head(&pool->spare_batches, batch);
    g_mutex_unlock(&pool->mutex);
    if (!is_kept)
        batch_free(batch);
}

void worker_pool_send(struct worker_pool *pool, struct batch *batch)
{
    g_mutex_lock(&pool->mutex);
    while (pool->queued_bytes > QUEUED_BYTES_MAX)
        g_cond_wait(&pool->changed, &pool->mutex);
    pool->queued_bytes += batch->bytes.count;
    g_queue_push_tail(&pool->batches, batch);
    g_cond_broadcast(&pool->changed);
    g_mutex_unlock(&pool->mutex);
}

void worker_pool_leave(struct worker_pool *pool)
{
    g_mutex_lock(&pool->mutex);
    pool->working--;
    g_cond_broadcast(&pool->changed);
    g_mutex_unlock(&pool->mutex);
}

bool worker_pool_receive(struct worker_pool *pool, struct batch **batch,
                         struct update_progress *progress)
{
    g_mutex_lock(&pool->mutex);
    if (pool->working && pool->batches.length == 0)
        g_cond_wait_until(&pool->changed, &pool->mutex, g_get_monotonic_time() + RECEIVE_WAIT_US);
    *batch = g_queue_pop_head(&pool->batches);
    if (*batch) {
        pool->queued_bytes -= (*batch)->bytes.count;
        g_cond_broadcast(&pool->changed);
    }
    *progress = pool->progress;
    bool has_more = *batch || pool->working;
    g_mutex_unlock(&pool->mutex);
    return has_more;
}

void worker_pool_fail(struct worker_pool *pool, GError *error)
{
    g_mutex_lock(&pool->mutex);
    if (pool->error)
        g_error_free(error);
    else
        pool->error = error;
    g_mutex_unlock(&pool->mutex);
}
