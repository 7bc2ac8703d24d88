#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpschool::sessions {

// One specialisation of a @triton.jit function, as the guest described it.
struct TritonKernel {
  std::string symbol;    // That of its launches: "add$2".
  std::string name;      // "add"
  std::string settings;  // "BLOCK=256, num_warps=4"
  uint32_t num_warps = 0;
  uint32_t num_stages = 0;
  uint32_t shared_bytes = 0;
  // As Triton made them. The PTX is what is simulated.
  std::string ttir;
  std::string ttgir;
  std::string llir;
  std::string ptx;
};

// Triton gives the calls that a line was inlined at only in a comment. This puts those that are in
// `files` into the `.loc` lines, so that code from tl.sum, say, belongs to the line that calls it.
std::string with_user_lines(std::string_view ptx, const std::vector<std::string>& files);

}  // namespace warpschool::sessions
