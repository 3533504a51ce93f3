/* The growable array. It is typed and inline, since GArray's call for each element shows in the
 * profile of indexing. Zero is empty. Growing moves the items. */
#ifndef SEXTANT_UTIL_VECTOR_H
#define SEXTANT_UTIL_VECTOR_H

#include <glib.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define VECTOR(type)     \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Names a vector type, with NAME_new, NAME_free (which accepts NULL) and g_autoptr(NAME) for those
 * on the heap. NAME_free calls `clear` with the address of each item. */
#define DEFINE_OWNING_VECTOR(name, type, clear)              \
    typedef VECTOR(type) name;                               \
    G_GNUC_UNUSED static inline name *name##_new(void)       \
    {                                                        \
        return g_new0(name, 1);                              \
    }                                                        \
    static inline void name##_free(name *vector)             \
    {                                                        \
        for (size_t i = 0; vector && i < vector->count; i++) \
            clear(&vector->items[i]);                        \
        g_free(vector ? vector->items : NULL);               \
        g_free(vector);                                      \
    }                                                        \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(name, name##_free)

/* The same, for items that own nothing. */
#define DEFINE_VECTOR(name, type) DEFINE_OWNING_VECTOR(name, type, (void))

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

/* Appends an uninitialised item, and gives its address. The test is for static analysers, which do
 * not know that a vector with room has items. */
#define vector_push(vector)                       \
    (vector_reserve(vector, (vector)->count + 1), \
     (vector)->items ? (void)0 : __builtin_unreachable(), &(vector)->items[(vector)->count++])

/* Appends `more` items from the array `from`. */
#define vector_append(vector, from, more)                                               \
    do {                                                                                \
        for (size_t appended = 0, appending = (more); appended < appending; appended++) \
            *vector_push(vector) = (from)[appended];                                    \
    } while (0)

/* Sets the count; items beyond the old one are uninitialised. */
#define vector_resize(vector, total) (vector_reserve(vector, total), (vector)->count = (total))

#define vector_last(vector) (&(vector)->items[(vector)->count - 1])

#define vector_release(vector) \
    (g_free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

#define VECTOR_FOREACH(type, item, vector) \
    for (type *item = (vector)->items; item && item < (vector)->items + (vector)->count; item++)

/* Keeps, in order, the items for which `condition` holds. The condition may change its item. */
#define VECTOR_KEEP(type, item, vector, condition)     \
    do {                                               \
        size_t items_kept = 0;                         \
        VECTOR_FOREACH (type, item, vector)            \
            if (condition)                             \
                (vector)->items[items_kept++] = *item; \
        (vector)->count = items_kept;                  \
    } while (0)

/* Both sorts are stable. The second passes `data` to each comparison. */
#define vector_sort(vector, compare) \
    vector_sort_with(vector, (GCompareDataFunc)(void (*)(void))(compare), NULL)
#define vector_sort_with(vector, compare, data)                                                \
    ((vector)->count > 1 ? g_qsort_with_data((vector)->items, (int)(vector)->count,            \
                                             sizeof *(vector)->items, compare, (void *)(data)) \
                         : (void)0)

/* The item of a sorted vector that equals `*key`, or NULL. */
#define vector_search(vector, key, compare)                                                 \
    ((vector)->count                                                                        \
         ? bsearch(key, (vector)->items, (vector)->count, sizeof *(vector)->items, compare) \
         : NULL)

static inline size_t vector_count_below(const void *items, size_t count, size_t size, size_t offset,
                                        uint64_t key)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint32_t found;
        memcpy(&found, (const char *)items + middle * size + offset, sizeof found);
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How many items have a `field` below `key`. The vector is sorted by that field, a uint32_t. */
#define VECTOR_LOWER_BOUND(type, vector, field, key) \
    vector_count_below((vector)->items, (vector)->count, sizeof(type), offsetof(type, field), key)

/* Visits the items of such a vector whose `field` is from `first` to `last`. */
#define VECTOR_FOREACH_BETWEEN(type, item, vector, field, first, last)                             \
    for (const type *item = (vector)->count                                                        \
                                ? (vector)->items + VECTOR_LOWER_BOUND(type, vector, field, first) \
                                : NULL;                                                            \
         item && item < (vector)->items + (vector)->count && item->field <= (last); item++)

DEFINE_VECTOR(u32_vector, guint32)
DEFINE_VECTOR(byte_vector, guint8)

#endif
