#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::toolchain {

// The C++ that nvcc leaves for the host compiler, without all that an edit in device code changes:
// the embedded device code, the source's line numbers, and the headers that only device code uses.
// Files with equal host parts can share one library.
struct HostPart {
  std::string text;
  std::vector<int> lines;  // What `text` calls line n of the source is really line lines[n].
};

// From the output of `nvcc -cuda` for a file of this name.
HostPart host_part_of(std::string_view translated, std::string_view source_name);

}  // namespace warpschool::toolchain
