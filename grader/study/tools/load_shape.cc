#include <algorithm>
#include <array>
#include <utility>

#include "study/tools/tune.h"

namespace warpschool::tools {

using results::Counter;

results::LoadShape load_shape(const results::Launch& launch,
                              const std::vector<grading::CaseBuffer>& buffers) {
  using Width = std::pair<uint32_t, Counter>;
  constexpr std::array<Width, 5> kWidths{{{16, Counter::kGlobalLoads16},
                                          {8, Counter::kGlobalLoads8},
                                          {4, Counter::kGlobalLoads4},
                                          {2, Counter::kGlobalLoads2},
                                          {1, Counter::kGlobalLoads1}}};
  const auto [bytes, counter] = std::ranges::max(
      kWidths, {}, [&](const Width& width) { return width.first * launch.counters[width.second]; });
  std::vector<sessions::BufferSpec> inputs;
  for (const grading::CaseBuffer& buffer : buffers) {
    if (buffer.spec.role == sessions::BufferRole::kInput ||
        buffer.spec.role == sessions::BufferRole::kInOut) {
      inputs.push_back(buffer.spec);
    }
  }
  if (inputs.empty() || launch.counters[counter] == 0) return {};
  // An accumulator or a row of weights is not what the kernel streams through.
  const sessions::BufferSpec largest = std::ranges::max(inputs, {}, &sessions::BufferSpec::count);
  std::erase_if(inputs,
                [&](const sessions::BufferSpec& input) { return input.count * 2 < largest.count; });
  const uint64_t warps = launch.grid.volume() *
                         ((launch.block.volume() + results::kWarpSize - 1) / results::kWarpSize);
  return {.bytes = bytes,
          .elements = std::max<uint32_t>(1, bytes / largest.element_size),
          .per_input = static_cast<double>(launch.counters[counter]) /
                       static_cast<double>(warps * inputs.size())};
}

}  // namespace warpschool::tools
