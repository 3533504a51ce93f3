/* Many small blocks that are freed together. */
#ifndef SEXTANT_UTIL_ARENA_H
#define SEXTANT_UTIL_ARENA_H

#include <glib.h>
#include <stddef.h>

/* Zero is empty. */
struct arena {
    GSList *blocks;
    char *free;
    size_t left, size; /* in bytes: at `free`, and of all blocks */
};

/* Zeroed, aligned for a pointer, and never NULL. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    enum { BLOCK_BYTES = 1 << 15 };
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (!arena->free || size > arena->left) {
        arena->left = MAX(size, BLOCK_BYTES);
        arena->free = g_malloc0(arena->left);
        arena->blocks = g_slist_prepend(arena->blocks, arena->free);
        arena->size += arena->left;
    }
    arena->left -= size;
    arena->free += size;
    return arena->free - size;
}

static inline void arena_release(struct arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (struct arena){0};
}

#endif
