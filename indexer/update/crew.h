/* What the workers and the writer of a pipeline share. Private to update/. */
#ifndef SEXTANT_UPDATE_CREW_H
#define SEXTANT_UPDATE_CREW_H

#include "update/pipeline.h"

/* Work for the writer: the records of some contents, or the segment that finishes them. */
struct parcel {
    bool is_segment;
    byte_vector bytes; /* a segment's blocks; else two slices a content, text and analysis */
    VECTOR(struct new_content) contents;
};

/* The jobs that a worker has still to take. */
struct share {
    size_t next, end;
};

struct crew {
    const struct pipeline_plan *plan;
    int root; /* a descriptor */
    unsigned size;

    GMutex mutex; /* guards all below */
    GCond changed;
    struct share *shares; /* by worker */
    GQueue parcels;
    GQueue spare_parcels; /* empty, but with memory that need not be faulted in again */
    size_t queued_bytes;
    int64_t large_bytes; /* of the large files in hand */
    unsigned working;
    struct update_progress progress;
    GHashTable *claims;   /* the contents of this run */
    struct store *reader; /* for those of earlier runs; NULL if there are none */
    int64_t next_id;
    GError *error; /* the first failure, which stops everyone */
};

/* Makes a crew of `size` workers, each with an even share. Starts no thread. */
bool crew_init(struct crew *crew, const struct pipeline_plan *plan, unsigned size, GError **error);
void crew_release(struct crew *crew);

/* The next job of a worker, or NULL. `done_bytes` is the size that its last one had when taken;
 * -1 at first. */
struct job *crew_next_job(struct crew *crew, unsigned worker, int64_t done_bytes);

/* Ids that one worker has to itself; zero is none. Postings are smallest where a segment's ids
 * are consecutive. */
struct id_run {
    int64_t next, end;
};

/* Gives the id of a content. Returns true if it is new, and the caller must analyse it. */
bool crew_claim(struct crew *crew, struct id_run *ids, const struct content_hash *hash,
                int64_t analyser, int64_t *id);

/* An empty parcel, which the writer gives back once it is written. */
struct parcel *crew_new_parcel(struct crew *crew, bool is_segment);
void crew_return_parcel(struct crew *crew, struct parcel *parcel);

/* Takes ownership, and waits while the writer is behind. */
void crew_send(struct crew *crew, struct parcel *parcel);

/* A worker's last call. */
void crew_leave(struct crew *crew);

/* For the writer: waits a moment for a parcel, which may be NULL. Returns false once all workers
 * have left and no parcel remains. */
bool crew_receive(struct crew *crew, struct parcel **parcel, struct update_progress *progress);

/* Takes ownership of `error`. */
void crew_fail(struct crew *crew, GError *error);

/* A file from this size on needs so much memory that only a few may be in hand at once. */
enum { LARGE_FILE_BYTES = 1 << 20 };

#endif
