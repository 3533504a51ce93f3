#include "update/crew.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { QUEUED_BYTES_MAX = 32 << 20, LARGE_BYTES_MAX = 48 << 20, RECEIVE_WAIT_US = 100000 };

enum { ID_RUN_MAX = 256, SPARE_BYTES_MAX = 2 << 20, SPARE_PARCELS_MAX = 8 };

struct claim {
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
    return memcmp(a, b, offsetof(struct claim, id)) == 0;
}

static void parcel_free(void *data)
{
    struct parcel *parcel = data;
    vector_release(&parcel->bytes);
    vector_release(&parcel->contents);
    g_free(parcel);
}

bool crew_init(struct crew *crew, const struct pipeline_plan *plan, unsigned size, GError **error)
{
    *crew = (struct crew){
        .plan = plan,
        .size = size,
        .working = size,
        .shares = g_new(struct share, size),
        .claims = g_hash_table_new_full(claim_hash, claim_equal, g_free, NULL),
        .next_id = plan->first_id,
        .progress.files_total = (int64_t)plan->job_count,
    };
    g_mutex_init(&crew->mutex);
    g_cond_init(&crew->changed);
    for (size_t i = 0; i < size; i++)
        crew->shares[i] =
            (struct share){plan->job_count * i / size, plan->job_count * (i + 1) / size};
    for (size_t i = 0; i < plan->job_count; i++)
        crew->progress.bytes_total += plan->jobs[i].file.stamp.size;

    crew->root = open(plan->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (crew->root < 0)
        return fail(error, ERROR_FAILED, "cannot read the source root %s: %s", plan->root,
                    g_strerror(errno));
    if (plan->first_id == 1)
        return true;
    crew->reader = store_open(plan->index_path, error);
    return crew->reader != NULL;
}

void crew_release(struct crew *crew)
{
    if (crew->root >= 0)
        close(crew->root);
    store_close(crew->reader);
    g_hash_table_unref(crew->claims);
    g_queue_clear_full(&crew->spare_parcels, parcel_free);
    g_free(crew->shares);
    g_clear_error(&crew->error);
    g_cond_clear(&crew->changed);
    g_mutex_clear(&crew->mutex);
}

/* Takes the far half of the largest share, so that each worker stays among its own folders. */
static void steal(struct crew *crew, struct share *empty)
{
    struct share *largest = empty;
    for (struct share *share = crew->shares; share < crew->shares + crew->size; share++)
        if (share->end - share->next > largest->end - largest->next)
            largest = share;
    struct share half = {largest->next + (largest->end - largest->next) / 2, largest->end};
    largest->end = half.next;
    *empty = half;
}

struct job *crew_next_job(struct crew *crew, unsigned worker, int64_t done_bytes)
{
    g_mutex_lock(&crew->mutex);
    crew->progress.files_done += done_bytes >= 0;
    crew->progress.bytes_done += MAX(done_bytes, 0);
    if (done_bytes >= LARGE_FILE_BYTES) {
        crew->large_bytes -= done_bytes;
        g_cond_broadcast(&crew->changed);
    }
    struct share *share = &crew->shares[worker];
    if (share->next == share->end)
        steal(crew, share);
    struct job *job =
        share->next < share->end && !crew->error ? &crew->plan->jobs[share->next++] : NULL;
    if (job && job->file.stamp.size >= LARGE_FILE_BYTES) {
        while (crew->large_bytes && crew->large_bytes + job->file.stamp.size > LARGE_BYTES_MAX)
            g_cond_wait(&crew->changed, &crew->mutex);
        crew->large_bytes += job->file.stamp.size;
    }
    g_mutex_unlock(&crew->mutex);
    return job;
}

bool crew_claim(struct crew *crew, struct id_run *ids, const struct content_hash *hash,
                int64_t analyser, int64_t *id)
{
    struct claim claim = {.hash = *hash, .analyser = analyser};
    g_mutex_lock(&crew->mutex);
    const struct claim *earlier = g_hash_table_lookup(crew->claims, &claim);
    if (earlier)
        claim.id = earlier->id;
    else if (crew->reader && !crew->error)
        store_find_content(crew->reader, hash, analyser, &claim.id, &crew->error);
    bool is_new = claim.id == 0 && !crew->error;
    if (is_new) {
        if (ids->next == ids->end) {
            /* Short at first, so that a small update wastes few. */
            int64_t length = MIN(g_hash_table_size(crew->claims) + 1, ID_RUN_MAX);
            *ids = (struct id_run){crew->next_id, crew->next_id + length};
            crew->next_id += length;
        }
        claim.id = ids->next++;
        g_hash_table_add(crew->claims, g_memdup2(&claim, sizeof claim));
    }
    g_mutex_unlock(&crew->mutex);
    *id = claim.id;
    return is_new;
}

struct parcel *crew_new_parcel(struct crew *crew, bool is_segment)
{
    g_mutex_lock(&crew->mutex);
    struct parcel *parcel = is_segment ? NULL : g_queue_pop_head(&crew->spare_parcels);
    g_mutex_unlock(&crew->mutex);
    if (!parcel)
        parcel = g_new0(struct parcel, 1);
    parcel->is_segment = is_segment;
    return parcel;
}

void crew_return_parcel(struct crew *crew, struct parcel *parcel)
{
    parcel->bytes.count = parcel->contents.count = 0;
    g_mutex_lock(&crew->mutex);
    bool is_kept =
        parcel->bytes.capacity <= SPARE_BYTES_MAX && crew->spare_parcels.length < SPARE_PARCELS_MAX;
    if (is_kept)
        g_queue_push_head(&crew->spare_parcels, parcel);
    g_mutex_unlock(&crew->mutex);
    if (!is_kept)
        parcel_free(parcel);
}

void crew_send(struct crew *crew, struct parcel *parcel)
{
    g_mutex_lock(&crew->mutex);
    while (crew->queued_bytes > QUEUED_BYTES_MAX)
        g_cond_wait(&crew->changed, &crew->mutex);
    crew->queued_bytes += parcel->bytes.count;
    g_queue_push_tail(&crew->parcels, parcel);
    g_cond_broadcast(&crew->changed);
    g_mutex_unlock(&crew->mutex);
}

void crew_leave(struct crew *crew)
{
    g_mutex_lock(&crew->mutex);
    crew->working--;
    g_cond_broadcast(&crew->changed);
    g_mutex_unlock(&crew->mutex);
}

bool crew_receive(struct crew *crew, struct parcel **parcel, struct update_progress *progress)
{
    g_mutex_lock(&crew->mutex);
    if (crew->working && crew->parcels.length == 0)
        g_cond_wait_until(&crew->changed, &crew->mutex, g_get_monotonic_time() + RECEIVE_WAIT_US);
    *parcel = g_queue_pop_head(&crew->parcels);
    if (*parcel) {
        crew->queued_bytes -= (*parcel)->bytes.count;
        g_cond_broadcast(&crew->changed);
    }
    *progress = crew->progress;
    bool has_more = *parcel || crew->working;
    g_mutex_unlock(&crew->mutex);
    return has_more;
}

void crew_fail(struct crew *crew, GError *error)
{
    g_mutex_lock(&crew->mutex);
    if (crew->error)
        g_error_free(error);
    else
        crew->error = error;
    g_mutex_unlock(&crew->mutex);
}
