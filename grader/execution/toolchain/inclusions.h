#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::toolchain {

// A header that the preprocessor read because of the source.
struct Inclusion {
  int line = 0;      // Of the source's #include that led to it.
  std::string name;  // From its include folder: "cub/block/block_scan.cuh".
};

// Those of the preprocessor's output for kernel.cu, in order, as lines of "LINE NAME". What nvcc
// includes before the source's first line is left out.
std::string inclusion_list(std::string_view preprocessed);

std::vector<Inclusion> parse_inclusion_list(const std::string& list);

// As much of a text without comments or joined lines as decides what it includes. That changes far
// less often than the rest, so the answer is mostly in the cache.
std::string including_part(const std::string& text);

}  // namespace warpschool::toolchain
