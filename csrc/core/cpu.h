#ifndef CORE_CPU_H
#define CORE_CPU_H

#include <stdbool.h>
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

/* Whether this CPU has every extension that setup.py allows in the AVX2 build. */
static inline bool cpu_runs_avx2_build(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
           __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

/* Whether this CPU has every extension of the AVX-512 build. */
static inline bool cpu_runs_avx512_build(void) {
#ifdef __x86_64__
    return cpu_runs_avx2_build() && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vnni");
#else
    return false;
#endif
}

/* Whether this CPU can run the NEON build. A Mac never needs it: its portable build uses NEON. */
static inline bool cpu_runs_neon_build(void) {
#if defined(__aarch64__) && defined(__linux__)
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
#else
    return false;
#endif
}

#endif
