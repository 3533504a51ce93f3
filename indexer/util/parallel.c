#include "util/parallel.h"

#include <glib.h>
#include <stdatomic.h>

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
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    /* Where no more threads may start, the others do their turns. */
    for (GThread *helper;
         helpers->len + 1 < wanted && (helper = g_thread_try_new("loop", take_turns, &loop, NULL));)
        g_ptr_array_add(helpers, helper);
    if (count)
        work(0, data);
    take_turns(&loop);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}
