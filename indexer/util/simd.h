/* Vector instructions that only some processors have. A function is written once, inline, and is
 * called from two others, of which one is compiled for AVX2:
 *
 *     SIMD_AVX2 static void sum_avx2(...) { sum(...); }
 *     if (simd_has_avx2()) sum_avx2(...); else sum(...);
 */
#ifndef SEXTANT_UTIL_SIMD_H
#define SEXTANT_UTIL_SIMD_H

#include <stdbool.h>

#define SIMD_INLINE __attribute__((always_inline)) inline

#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>

#define SIMD_AVX2 __attribute__((target("avx2")))

/* glibc knows already; __builtin_cpu_supports would run CPUID, which is slow in a virtual machine.
 * GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 makes it false. */
static inline bool simd_has_avx2(void)
{
    return CPU_FEATURE_ACTIVE(AVX2);
}
#else
#define SIMD_AVX2

static inline bool simd_has_avx2(void)
{
    return false;
}
#endif

#endif
