#include "extract/treesitter/memory.h"

#include <glib.h>
#include <string.h>
#include <tree_sitter/api.h>

/* Each block starts with its size. Nothing of tree-sitter's is aligned more widely. */
typedef uint64_t block_head;

static _Thread_local struct engine_memory memory;

static void *resize(void *data, size_t size)
{
    block_head *head = data ? (block_head *)data - 1 : NULL;
    size += sizeof *head;
    memory.taken += (int64_t)size;
    memory.held += (int64_t)size - (head ? (int64_t)*head : 0);
    head = head ? g_realloc(head, size) : g_malloc(size);
    *head = size;
    return head + 1;
}

static void *take(size_t size)
{
    return resize(NULL, size);
}

static void *take_zeroed(size_t count, size_t size)
{
    return memset(take(count * size), 0, count * size);
}

static void give_back(void *data)
{
    if (!data)
        return;
    block_head *head = (block_head *)data - 1;
    memory.held -= (int64_t)*head;
    g_free(head);
}

/* It must come before tree-sitter's first block, whoever takes that. */
__attribute__((constructor)) static void install(void)
{
    ts_set_allocator(take, take_zeroed, resize, give_back);
}

struct engine_memory engine_memory(void)
{
    return memory;
}
