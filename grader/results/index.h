#pragma once

#include "results/finding.h"

namespace warpschool::results {

// What threadIdx or blockIdx holds. It is always written with one coordinate for each axis that
// its block or grid uses: "39", "(1, 0)" or "(1, 0, 2)", with x first.
struct Index {
  Dim3 value;
  uint32_t axes = 1;

  bool operator==(const Index&) const = default;
};

// `size` is blockDim for a thread, and gridDim for a block.
Index index_in(Dim3 value, Dim3 size);
Phrase phrase_of(const Index& index);

// "block 39, thread 16".
Phrase thread_name(const Index& block, const Index& thread);

}  // namespace warpschool::results
