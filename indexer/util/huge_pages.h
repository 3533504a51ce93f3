/* For tables of megabytes that are reached at random. In huge pages they take fewer faults, and
 * far fewer misses of the processor's cache of addresses. */
#ifndef SEXTANT_UTIL_HUGE_PAGES_H
#define SEXTANT_UTIL_HUGE_PAGES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Like g_malloc0_n, and the result is freed or grown in the same ways. */
static inline void *huge_new0(size_t count, size_t item_size, bool wants_huge_pages)
{
    const size_t huge_page = 2 << 20;
    char *items = g_malloc0_n(count, item_size);
    size_t into_page = (uintptr_t)items % (size_t)getpagesize();
    /* Only advice: a kernel that has none refuses it. */
    if (count * item_size >= huge_page)
        madvise(items - into_page, into_page + count * item_size,
                wants_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return items;
}

#endif
