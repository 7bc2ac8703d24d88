#pragma once

#include <optional>

#include "execution/toolchain/build.h"

namespace warpschool::toolchain {

// The #include lines of the toolkit's and the system's headers that `files` reach from `source`, in
// order. Nothing unless they can all be read first, with no change in meaning.
std::optional<std::string> leading_includes(const Files& files, const std::string& source);

// How far a recipe takes its source.
enum class Stages : uint8_t {
  kDevice,       // PTX alone.
  kTranslation,  // `nvcc -cuda`, for host_part_of.
  kAll,
};

// The recipe, with a cuda_runtime.h of its own that holds only what `files` can reach of those
// headers. Nothing on any doubt. The source is `files`' kernel.cu, and its own headers are below
// include/. `survey` is nvcc on kernel.cu with the recipe's flags, but none that says where to
// stop; it runs once for each list of includes.
std::optional<Recipe> with_pruned_headers(Recipe recipe, Stages stages, const Files& files,
                                          const Recipe& survey, const Cache& cache);

}  // namespace warpschool::toolchain
