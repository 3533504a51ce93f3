#include "query/sweep.h"

#include "query/session.h"
#include "store/version.h"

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
    const GArray *files;
    const struct sweep_job *job;
    const char *index_path;
    struct store_version version;
    struct open_imports *imports;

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
struct hand {
    struct query *query;
    struct source *source;
    GArray *hits;
};

static struct hand hand_new(struct query *query)
{
    return (struct hand){query, source_new(), g_array_new(FALSE, FALSE, sizeof(struct hit))};
}

static void hand_clear(struct hand *hand)
{
    source_free(hand->source);
    g_array_unref(hand->hits);
}

static const struct indexed_file *file_at(const struct sweep *sweep, guint index)
{
    return &g_array_index(sweep->files, struct indexed_file, index);
}

static bool load(const struct sweep *sweep, struct hand *hand, guint index, GError **error)
{
    return (sweep->job->is_text_enough ? source_load_text : source_load)(
        hand->source, hand->query, file_at(sweep, index), error);
}

static GString *examine(const struct sweep *sweep, struct hand *hand, guint index, GError **error)
{
    const struct sweep_job *job = sweep->job;
    const struct indexed_file *file = file_at(sweep, index);
    g_autoptr(GString) found = g_string_new(NULL);
    bool ok = load(sweep, hand, index, error) &&
              job->examine(hand->source, file, hand->hits, found, job->data, error) &&
              source_check(hand->source, error) && query_confirm(hand->query, error);
    return ok ? g_steal_pointer(&found) : NULL;
}

static bool window_has_room(const struct sweep *sweep)
{
    return sweep->claimed - sweep->taken < WINDOW_FILES && sweep->waiting_bytes < WINDOW_BYTES;
}

/* Called with the lock, which it lets go of meanwhile. */
static bool fill_next_slot(struct sweep *sweep, struct hand *hand)
{
    guint index = sweep->claimed++;
    g_mutex_unlock(&sweep->lock);
    GString *found = examine(sweep, hand, index, NULL);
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
    struct hand hand = hand_new(query_new(sweep->index_path));
    hand.query->imports = sweep->imports;
    bool ok =
        query_begin(hand.query, NULL) && store_adopt_version(hand.query->store, &sweep->version);
    g_mutex_lock(&sweep->lock);
    while (ok && !sweep->is_over && sweep->claimed < sweep->files->len) {
        if (window_has_room(sweep)) {
            ok = fill_next_slot(sweep, &hand);
        } else {
            query_pause(hand.query); /* the taker may be stuck on a pipe */
            sweep->waiting_helpers++;
            g_cond_wait(&sweep->has_room, &sweep->lock);
            sweep->waiting_helpers--;
        }
    }
    g_mutex_unlock(&sweep->lock);
    query_end(hand.query);
    query_free(hand.query);
    hand_clear(&hand);
    return NULL;
}

/* The findings of the next file in order. Rather than wait for them, it examines later files. */
static GString *await_next(struct sweep *sweep, struct hand *hand)
{
    g_mutex_lock(&sweep->lock);
    struct slot *slot = &sweep->slots[sweep->taken % WINDOW_FILES];
    while (!slot->is_done) {
        if (sweep->claimed < sweep->files->len && window_has_room(sweep)) {
            fill_next_slot(sweep, hand);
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

static bool take_all(struct sweep *sweep, struct query *query, GError **error)
{
    const struct sweep_job *job = sweep->job;
    struct hand hand = hand_new(query);
    GError *failure = NULL;
    bool goes_on = true;
    for (guint index = 0; goes_on && index < sweep->files->len; index++) {
        const struct indexed_file *file = file_at(sweep, index);
        g_autoptr(GString) found = await_next(sweep, &hand);
        if (!found && !(found = examine(sweep, &hand, index, &failure)))
            break;
        goes_on = job->stream && found->len > SWEEP_FOUND_MAX
                      ? load(sweep, &hand, index, &failure) &&
                            job->stream(hand.source, file, hand.hits, job->data, &failure)
                      : job->take(file, (struct slice){found->str, found->len}, job->data);
    }
    hand_clear(&hand);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static guint count_helpers(const struct sweep *sweep)
{
    guint count = sweep->files->len;
    int64_t text = 0;
    for (guint i = 0; sweep->job->is_text_enough && i < count; i++)
        text += file_at(sweep, i)->size;
    guint shares = MAX(count / FILES_PER_THREAD, (guint)MIN(text / TEXT_PER_THREAD, count));
    guint threads = MIN(shares, MAX_THREADS);
    return threads < 2 ? 0 : MIN(threads, g_get_num_processors()) - 1;
}

bool sweep_files(struct query *query, const GArray *files, const struct sweep_job *job,
                 GError **error)
{
    struct sweep sweep = {
        .files = files, .job = job, .index_path = query->index_path, .imports = query->imports};
    g_mutex_init(&sweep.lock);
    g_cond_init(&sweep.has_room);
    g_cond_init(&sweep.has_next);
    GThread *helpers[MAX_THREADS];
    guint helper_count = count_helpers(&sweep);
    if (helper_count)
        sweep.version = store_version(query->store);
    for (guint i = 0; i < helper_count; i++)
        helpers[i] = g_thread_try_new("sweep", help, &sweep, NULL);

    bool ok = take_all(&sweep, query, error);

    g_mutex_lock(&sweep.lock);
    sweep.is_over = true;
    g_cond_broadcast(&sweep.has_room);
    g_mutex_unlock(&sweep.lock);
    for (guint i = 0; i < helper_count; i++)
        if (helpers[i])
            g_thread_join(helpers[i]);
    for (guint i = sweep.taken; i < sweep.claimed; i++)
        if (sweep.slots[i % WINDOW_FILES].found)
            g_string_free(sweep.slots[i % WINDOW_FILES].found, TRUE);
    g_cond_clear(&sweep.has_next);
    g_cond_clear(&sweep.has_room);
    g_mutex_clear(&sweep.lock);
    return ok;
}
