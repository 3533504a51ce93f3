#include "extract/treesitter/memory.h"

#include <glib.h>
#include <string.h>
#include <tree_sitter/api.h>

/* Each block starts with one. Nothing of tree-sitter's is aligned more widely. */
struct block_head {
    uint64_t size : 63; /* with the head */
    uint64_t is_pooled : 1;
};

enum { SIZE_STEP = 16, POOLED_BYTES_MAX = 512, CHUNK_BYTES = 64 << 10 };

/* A block that was given back. */
struct spare_block {
    struct spare_block *next;
};

static _Thread_local struct engine_memory memory;

static _Thread_local struct pool {
    bool is_open;
    GSList *chunks;
    size_t left; /* bytes at the end of the first chunk */
    struct spare_block *spare[POOLED_BYTES_MAX / SIZE_STEP + 1]; /* by size, in steps */
} pool;

static size_t steps_of(size_t size)
{
    return (size + SIZE_STEP - 1) / SIZE_STEP;
}

static void *take_from_pool(size_t steps)
{
    struct spare_block *spare = pool.spare[steps];
    if (spare) {
        pool.spare[steps] = spare->next;
        return spare;
    }
    if (pool.left < steps * SIZE_STEP) {
        pool.chunks = g_slist_prepend(pool.chunks, g_malloc(CHUNK_BYTES));
        pool.left = CHUNK_BYTES;
    }
    char *block = (char *)pool.chunks->data + CHUNK_BYTES - pool.left;
    pool.left -= steps * SIZE_STEP;
    return block;
}

static void *start_block(struct block_head *head, size_t size, bool is_pooled)
{
    *head = (struct block_head){size, is_pooled};
    memory.taken += (int64_t)size;
    memory.held += (int64_t)size;
    return head + 1;
}

static void *take(size_t size)
{
    size += sizeof(struct block_head);
    bool is_pooled = pool.is_open && size <= POOLED_BYTES_MAX;
    return start_block(is_pooled ? take_from_pool(steps_of(size)) : g_malloc(size), size,
                       is_pooled);
}

static void *take_zeroed(size_t count, size_t size)
{
    return memset(take(count * size), 0, count * size);
}

static void give_back(void *data)
{
    if (!data)
        return;
    struct block_head *head = (struct block_head *)data - 1;
    memory.held -= (int64_t)head->size;
    if (!head->is_pooled) {
        g_free(head);
        return;
    }
    struct spare_block **spare = &pool.spare[steps_of(head->size)];
    *spare = memcpy(head, &(struct spare_block){*spare}, sizeof(struct spare_block));
}

static void *resize(void *data, size_t size)
{
    if (!data)
        return take(size);
    struct block_head *head = (struct block_head *)data - 1;
    if (head->is_pooled) {
        void *moved = memcpy(take(size), data, MIN(size, (size_t)head->size - sizeof *head));
        give_back(data);
        return moved;
    }
    memory.held -= (int64_t)head->size;
    size += sizeof *head;
    return start_block(g_realloc(head, size), size, false);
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

void engine_pool_open(void)
{
#ifndef SEXTANT_SANITIZE /* AddressSanitizer guards only the blocks of malloc */
    pool.is_open = true;
#endif
}

void engine_pool_close(void)
{
    g_slist_free_full(pool.chunks, g_free);
    pool = (struct pool){0};
}
