#pragma once

/// Compiles a function, with all that it calls, also for processors with AVX2. Both give the same bits.
/// The choice is made before ThreadSanitizer has started, which crashes it.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define PIXVET_VECTORISED __attribute__((flatten, target_clones("avx2", "default")))
#else
#define PIXVET_VECTORISED __attribute__((flatten))
#endif
