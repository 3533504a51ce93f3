#include "snapshot/sweep.h"

#include "snapshot/snapshot_parts.h"
#include "store/store.h"
#include "util/parallel.h"

enum {
    FILES_PER_THREAD = 24,       /* fewer take less time than a thread needs to open the index */
    TEXT_PER_THREAD = 512 << 10, /* likewise, where all of it is decoded */
    MAX_THREADS = 8,
    WINDOW_FILES = 512, /* how far examining may run ahead of taking */
    WINDOW_BYTES = 8 << 20,
};

struct slot {
    GString *found; /* NULL if it failed: the caller's thread then tries, and gets the reason */
    bool is_done;
};

struct sweep {
    const file_vector *files;
    const struct sweep_job *job;
    const struct snapshot *snapshot;
    struct store_version version;

    GMutex lock; /* guards the rest */
    GCond has_room, has_next;
    guint claimed, taken; /* counts of files */
    size_t waiting_bytes;
    bool is_over;
    guint waiting_helpers; /* these two since a signal is a system call, even if nobody waits */
    bool taker_waits;
    struct slot slots[WINDOW_FILES];
};

/* What one thread reads with. */
struct sweep_reader {
    struct snapshot *snapshot;
    struct source *source;
    hit_vector *hits;
};

static struct sweep_reader reader_new(struct snapshot *snapshot)
{
    return (struct sweep_reader){snapshot, source_new(), hit_vector_new()};
}

static void reader_clear(struct sweep_reader *reader)
{
    source_free(reader->source);
    hit_vector_free(reader->hits);
}

static const struct indexed_file *file_at(const struct sweep *sweep, guint index)
{
    return &sweep->files->items[index];
}

static bool load(const struct sweep *sweep, struct sweep_reader *reader, guint index,
                 GError **error)
{
    return (sweep->job->is_text_enough ? source_load_text : source_load)(
        reader->source, reader->snapshot, file_at(sweep, index), error);
}

static GString *examine(const struct sweep *sweep, struct sweep_reader *reader, guint index,
                        GError **error)
{
    const struct sweep_job *job = sweep->job;
    const struct indexed_file *file = file_at(sweep, index);
    g_autoptr(GString) found = g_string_new(NULL);
    bool ok = load(sweep, reader, index, error) &&
              job->examine(reader->source, file, reader->hits, found, job->data, error) &&
              source_check(reader->source, error) && snapshot_confirm(reader->snapshot, error);
    return ok ? g_steal_pointer(&found) : NULL;
}

static bool window_has_room(const struct sweep *sweep)
{
    return sweep->claimed - sweep->taken < WINDOW_FILES && sweep->waiting_bytes < WINDOW_BYTES;
}

/* Called with the lock, which it lets go of meanwhile. */
static bool fill_next_slot(struct sweep *sweep, struct sweep_reader *reader)
{
    guint index = sweep->claimed++;
    g_mutex_unlock(&sweep->lock);
    GString *found = examine(sweep, reader, index, NULL);
    g_mutex_lock(&sweep->lock);
    sweep->slots[index % WINDOW_FILES] = (struct slot){found, true};
    sweep->waiting_bytes += found ? found->len : 0;
    if (index == sweep->taken && sweep->taker_waits)
        g_cond_signal(&sweep->has_next);
    return found != NULL;
}

static void *help(void *data)
{
    struct sweep *sweep = data;
    struct snapshot *own = snapshot_new(sweep->snapshot->connection->index_path);
    struct sweep_reader reader = reader_new(snapshot_fork(own, sweep->snapshot, &sweep->version));
    bool ok = reader.snapshot != NULL;
    g_mutex_lock(&sweep->lock);
    while (ok && !sweep->is_over && sweep->claimed < sweep->files->count) {
        if (window_has_room(sweep)) {
            ok = fill_next_slot(sweep, &reader);
        } else {
            snapshot_pause(reader.snapshot); /* the taker may be stuck on a pipe */
            sweep->waiting_helpers++;
            g_cond_wait(&sweep->has_room, &sweep->lock);
            sweep->waiting_helpers--;
        }
    }
    g_mutex_unlock(&sweep->lock);
    reader_clear(&reader);
    snapshot_free(own);
    return NULL;
}

/* The findings of the next file in order. Rather than wait for them, it examines later files. */
static GString *await_next(struct sweep *sweep, struct sweep_reader *reader)
{
    g_mutex_lock(&sweep->lock);
    struct slot *slot = &sweep->slots[sweep->taken % WINDOW_FILES];
    while (!slot->is_done) {
        if (sweep->claimed < sweep->files->count && window_has_room(sweep)) {
            fill_next_slot(sweep, reader);
        } else {
            sweep->taker_waits = true;
            g_cond_wait(&sweep->has_next, &sweep->lock);
            sweep->taker_waits = false;
        }
    }
    GString *found = slot->found;
    *slot = (struct slot){0};
    sweep->taken++;
    sweep->waiting_bytes -= found ? found->len : 0;
    if (sweep->waiting_helpers && window_has_room(sweep))
        g_cond_broadcast(&sweep->has_room);
    g_mutex_unlock(&sweep->lock);
    return found;
}

static bool take_all(struct sweep *sweep, struct snapshot *snapshot, GError **error)
{
    const struct sweep_job *job = sweep->job;
    struct sweep_reader reader = reader_new(snapshot);
    GError *failure = NULL;
    bool goes_on = true;
    for (size_t index = 0; goes_on && index < sweep->files->count; index++) {
        const struct indexed_file *file = file_at(sweep, index);
        g_autoptr(GString) found = await_next(sweep, &reader);
        if (!found && !(found = examine(sweep, &reader, index, &failure)))
            break;
        goes_on = job->stream && found->len > SWEEP_FOUND_MAX
                      ? load(sweep, &reader, index, &failure) &&
                            job->stream(reader.source, file, reader.hits, job->data, &failure)
                      : job->take(file, slice_of_string(found), job->data);
    }
    reader_clear(&reader);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static guint count_helpers(const struct sweep *sweep)
{
    guint count = sweep->files->count;
    int64_t text = 0;
    for (guint i = 0; sweep->job->is_text_enough && i < count; i++)
        text += file_at(sweep, i)->size;
    guint shares = MAX(count / FILES_PER_THREAD, (guint)MIN(text / TEXT_PER_THREAD, count));
    guint threads = MIN(shares, MAX_THREADS);
    return threads < 2 ? 0 : MIN(threads, g_get_num_processors()) - 1;
}

bool sweep_files(struct snapshot *snapshot, const file_vector *files, const struct sweep_job *job,
                 GError **error)
{
    struct sweep sweep = {.files = files, .job = job, .snapshot = snapshot};
    g_mutex_init(&sweep.lock);
    g_cond_init(&sweep.has_room);
    g_cond_init(&sweep.has_next);
    guint helper_count = count_helpers(&sweep);
    if (helper_count)
        sweep.version = store_version(snapshot_store(snapshot));
    GPtrArray *helpers = threads_start("sweep", helper_count, help, &sweep);

    bool ok = take_all(&sweep, snapshot, error);

    g_mutex_lock(&sweep.lock);
    sweep.is_over = true;
    g_cond_broadcast(&sweep.has_room);
    g_mutex_unlock(&sweep.lock);
    g_ptr_array_unref(helpers);
    for (guint i = sweep.taken; i < sweep.claimed; i++)
        if (sweep.slots[i % WINDOW_FILES].found)
            g_string_free(sweep.slots[i % WINDOW_FILES].found, TRUE);
    g_cond_clear(&sweep.has_next);
    g_cond_clear(&sweep.has_room);
    g_mutex_clear(&sweep.lock);
    return ok;
}
