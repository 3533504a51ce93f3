/* A typed, growable array for hot loops, where GArray's call per element shows in the profile.
 * Zero is empty. Growing moves the items. */
#ifndef SEXTANT_BASE_VECTOR_H
#define SEXTANT_BASE_VECTOR_H

#include <glib.h>

#define VECTOR(type)     \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

static inline void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    *capacity = MAX(MAX(needed, 16), *capacity + *capacity / 2);
    return g_realloc_n(items, *capacity, item_size);
}

/* Makes room for `total` items in all. */
#define vector_reserve(vector, total)                                                          \
    (G_UNLIKELY((total) > (vector)->capacity)                                                  \
         ? (void)((vector)->items = vector_grow((vector)->items, &(vector)->capacity, (total), \
                                                sizeof *(vector)->items))                      \
         : (void)0)

/* Appends an uninitialised item, and gives its address. */
#define vector_push(vector) \
    (vector_reserve(vector, (vector)->count + 1), &(vector)->items[(vector)->count++])

/* Sets the count; items beyond the old one are uninitialised. */
#define vector_resize(vector, total) (vector_reserve(vector, total), (vector)->count = (total))

#define vector_last(vector) (&(vector)->items[(vector)->count - 1])

#define vector_release(vector) \
    (g_free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

#define VECTOR_FOREACH(type, item, vector) \
    for (type *item = (vector)->items; item && item < (vector)->items + (vector)->count; item++)

typedef VECTOR(guint32) u32_vector;
typedef VECTOR(guint8) byte_vector;

#endif
