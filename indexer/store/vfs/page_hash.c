#include "store/vfs/page_hash.h"

uint64_t page_hash_avx2(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}
