#pragma once

#include <functional>

#include "execution/toolchain/pruning/pruned_headers.h"

namespace warpschool::toolchain {

// Two ways to one result.
struct Routes {
  Recipe full;
  Recipe first;                  // The quick route runs this with pruned headers.
  Stages stages = Stages::kAll;  // This and the next two are for with_pruned_headers.
  Files files;
  Recipe survey;
  Recipe host;  // After a translation, this compiles the host part.
};

// Starts on the quick route if it can, and returns what waits for the result. Whatever goes wrong
// on that route, the full one is taken, so every error comes from an ordinary compile.
std::function<Compiled()> start_quickly(Routes routes, const Cache& cache);

}  // namespace warpschool::toolchain
