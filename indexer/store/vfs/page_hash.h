/* XXH3-64 of a page. A lookup hashes every page that it reads, and AVX2 halves that time. */
#ifndef SEXTANT_STORE_VFS_PAGE_HASH_H
#define SEXTANT_STORE_VFS_PAGE_HASH_H

#include "util/hash.h"

/* Is compiled for AVX2 where the build defines HAVE_AVX2_HASH. */
uint64_t page_hash_avx2(const void *bytes, size_t size);

#ifdef HAVE_AVX2_HASH
/* glibc knows already; __builtin_cpu_supports would run CPUID, which is slow in a virtual machine.
 */
#include <sys/platform/x86.h>
#endif

static inline uint64_t page_hash(const void *bytes, size_t size)
{
#ifdef HAVE_AVX2_HASH
    if (CPU_FEATURE_ACTIVE(AVX2))
        return page_hash_avx2(bytes, size);
#endif
    return XXH3_64bits(bytes, size);
}

#endif
