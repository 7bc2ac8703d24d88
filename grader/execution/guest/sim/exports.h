#pragma once

#include <bit>
#include <cstdint>

#define WARPSCHOOL_EXPORT extern "C" [[gnu::visibility("default")]]

// Also defines the names that `nvcc --default-stream per-thread` calls in place of `name`. Each is
// to pass its own name on, which tells the grader what stream 0 means.
#define WARPSCHOOL_WITH_PER_THREAD_TWINS(define, name) \
  define(name) define(name##_ptsz) define(name##_ptds)

// Those names, for a function that uses no stream.
#define WARPSCHOOL_PER_THREAD_ALIASES(name)                           \
  WARPSCHOOL_EXPORT [[gnu::alias(#name)]] decltype(name) name##_ptsz; \
  WARPSCHOOL_EXPORT [[gnu::alias(#name)]] decltype(name) name##_ptds;

namespace warpschool::guest {

using Word = uint64_t;

inline Word word_of(const void* pointer) { return std::bit_cast<uintptr_t>(pointer); }

}  // namespace warpschool::guest
