/* What the workers and the writer of a pipeline share. Private to this folder. */
#ifndef SEXTANT_UPDATE_PIPELINE_WORKER_POOL_H
#define SEXTANT_UPDATE_PIPELINE_WORKER_POOL_H

#include "update/pipeline/pipeline.h"
#include "util/arena.h"

/* Work for the writer: the records of some contents, or the segment that finishes them. */
struct batch {
    bool is_segment;
    byte_vector bytes; /* a segment's blocks; else two slices a content, text and analysis */
    VECTOR(struct new_content) contents;
};

/* The jobs that a worker has still to take. */
struct share {
    size_t next, end;
};

struct worker_pool {
    const struct pipeline_plan *plan;
    size_t budget; /* the bytes of postings that each worker may hold */
    bool uses_huge_pages;
    int root; /* a descriptor */
    unsigned size;

    GMutex mutex; /* guards all below */
    GCond changed;
    struct share *shares; /* by worker */
    GQueue batches;
    GQueue spare_batches; /* empty, but with memory that need not be faulted in again */
    size_t queued_bytes;
    int64_t large_bytes; /* of the large files in hand */
    unsigned entered, working;
    struct update_progress progress;
    GHashTable *claims; /* the contents of this run */
    struct arena claim_arena;
    struct store *reader; /* for those of earlier runs; NULL if there are none */
    int64_t next_id;
    GError *error; /* the first failure, which stops everyone */
};

/* Makes a pool of `size` workers, each with an even share. Starts no thread. */
bool worker_pool_init(struct worker_pool *pool, const struct pipeline_plan *plan, unsigned size,
                      GError **error);
void worker_pool_release(struct worker_pool *pool);

/* A worker's first call, which gives it its number. */
unsigned worker_pool_enter(struct worker_pool *pool);

/* The next job of a worker, or NULL. `done_bytes` is the size that its last one had when taken;
 * -1 at first. */
struct job *worker_pool_next_job(struct worker_pool *pool, unsigned worker, int64_t done_bytes);

/* Ids that one worker has to itself; zero is none. Postings are smallest where a segment's ids
 * are consecutive. */
struct id_run {
    int64_t next, end;
};

/* What a claim takes until the pool is released, with its place in a table that is half full. */
enum { CLAIM_BYTES = 56 };

/* Fills in a content as store_find_content does, but a new one gets an id too. Returns true if it
 * is new, and the caller must analyse it. */
bool worker_pool_claim(struct worker_pool *pool, struct id_run *ids, struct new_content *content);

/* An empty batch, which the writer gives back once it is written. */
struct batch *worker_pool_new_batch(struct worker_pool *pool, bool is_segment);
void worker_pool_return_batch(struct worker_pool *pool, struct batch *batch);

/* Takes ownership, and waits while the writer is behind. */
void worker_pool_send(struct worker_pool *pool, struct batch *batch);

/* A worker's last call; also for one that never started. */
void worker_pool_leave(struct worker_pool *pool);

/* For the writer: waits a moment for a batch, which may be NULL. Returns false once all workers
 * have left and no batch remains. */
bool worker_pool_receive(struct worker_pool *pool, struct batch **batch,
                         struct update_progress *progress);

/* Takes ownership of `error`. */
void worker_pool_fail(struct worker_pool *pool, GError *error);

/* A file from this size on needs so much memory that only a few may be in hand at once. */
enum { LARGE_FILE_BYTES = 1 << 20 };

#endif
