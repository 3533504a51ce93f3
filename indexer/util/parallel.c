#include "util/parallel.h"

#include <stdatomic.h>

static void join(void *thread)
{
    g_thread_join(thread);
}

GPtrArray *threads_start(const char *name, size_t count, GThreadFunc work, void *data)
{
    GPtrArray *threads = g_ptr_array_new_with_free_func(join);
    for (GThread *thread;
         threads->len < count && (thread = g_thread_try_new(name, work, data, NULL));)
        g_ptr_array_add(threads, thread);
    return threads;
}

struct loop {
    atomic_size_t next;
    size_t count;
    void (*work)(size_t index, void *data);
    void *data;
};

static void *take_turns(void *data)
{
    struct loop *loop = data;
    for (size_t index; (index = loop->next++) < loop->count;)
        loop->work(index, loop->data);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, void (*work)(size_t index, void *data),
                  void *data)
{
    struct loop loop = {1, count, work, data};
    size_t wanted = count < 2 ? 1 : MIN(count, threads ? threads : g_get_num_processors());
    GPtrArray *helpers = threads_start("loop", wanted - 1, take_turns, &loop);
    if (count)
        work(0, data);
    take_turns(&loop);
    g_ptr_array_unref(helpers);
}
