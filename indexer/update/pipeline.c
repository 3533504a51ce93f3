#include "update/pipeline.h"

#include "base/bytes.h"
#include "syntax/analyser.h"
#include "update/worker.h"

#include <sys/prctl.h>

/* A thread is not worth its own segment for less than this. */
enum { BYTES_PER_THREAD_MIN = 256 << 10 };

enum { HUGE_PAGES_FROM_BYTES = 64 << 20 };

struct seat {
    struct crew *crew;
    unsigned index;
    GThread *thread;
};

static void *run_seat(void *seat)
{
    worker_run(((struct seat *)seat)->crew, ((struct seat *)seat)->index);
    return NULL;
}

static size_t bytes_to_read(const struct pipeline_plan *plan)
{
    size_t bytes = 0;
    for (size_t i = 0; i < plan->job_count; i++)
        bytes += (size_t)plan->jobs[i].file.stamp.size;
    return bytes;
}

static unsigned crew_size(const struct pipeline_plan *plan, size_t bytes)
{
    size_t wanted = plan->threads ? plan->threads : g_get_num_processors();
    return (unsigned)MIN(MIN(wanted, plan->job_count), bytes / BYTES_PER_THREAD_MIN + 1);
}

static bool write_parcel(struct store *store, const struct parcel *parcel, GError **error)
{
    struct slice bytes = slice_of_bytes(&parcel->bytes);
    if (parcel->is_segment)
        return writer_add_segment(store, bytes, parcel->contents.items, parcel->contents.count,
                                  error);
    struct reader records = reader_of(bytes);
    VECTOR_FOREACH (const struct new_content, content, &parcel->contents) {
        struct slice text = get_slice(&records);
        if (!writer_add_content(store, content, text, get_slice(&records), error))
            return false;
    }
    return true;
}

/* After a failure it goes on taking parcels, or the workers would wait for ever. */
static void write_parcels(struct crew *crew)
{
    const struct update_request *request = crew->plan->request;
    struct update_progress progress;
    bool has_failed = false;
    for (struct parcel *parcel; crew_receive(crew, &parcel, &progress);) {
        GError *error = NULL;
        if (parcel && !has_failed && !write_parcel(crew->plan->store, parcel, &error)) {
            crew_fail(crew, error);
            has_failed = true;
        }
        if (parcel)
            crew_return_parcel(crew, parcel);
        if (request->on_progress)
            request->on_progress(&progress, request->data);
    }
}

static void run_crew(struct crew *crew)
{
    struct seat *seats = g_new(struct seat, crew->size);
    for (unsigned i = 0; i < crew->size; i++) {
        GError *error = NULL;
        seats[i] = (struct seat){.crew = crew, .index = i};
        seats[i].thread = g_thread_try_new("worker", run_seat, &seats[i], &error);
        if (error) {
            crew_fail(crew, error);
            crew_leave(crew);
        }
    }
    write_parcels(crew);
    for (unsigned i = 0; i < crew->size; i++)
        if (seats[i].thread)
            g_thread_join(seats[i].thread);
    g_free(seats);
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
    if (plan->job_count == 0)
        return true;
    size_t bytes = bytes_to_read(plan);
    unsigned size = crew_size(plan, bytes);
    /* Huge pages cost each thread some megabytes, which matters to a small run or share. */
    if (MIN(plan->memory, (int64_t)bytes) < (int64_t)size * HUGE_PAGES_FROM_BYTES)
        prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
    struct crew crew;
    if (crew_init(&crew, plan, size, &crew.error))
        run_crew(&crew);
    *analysed = g_hash_table_size(crew.claims);
    bool ok = !crew.error;
    if (!ok)
        g_propagate_error(error, g_steal_pointer(&crew.error));
    crew_release(&crew);
    return ok;
}
