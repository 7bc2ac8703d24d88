#include "study/tools/occupancy.h"

#include <algorithm>
#include <array>

#include "results/execution.h"

namespace warpschool::tools {
namespace {

// A multiprocessor has four schedulers, each with its own quarter of the registers.
constexpr uint32_t kSchedulers = 4;
constexpr uint32_t kRegistersPerScheduler = 16384;
constexpr uint32_t kRegisterUnit = 256;  // A warp gets its registers in these.
constexpr uint32_t kSharedUnit = 128;
constexpr uint32_t kWarpSize = results::kWarpSize;

uint32_t round_up(uint32_t amount, uint32_t unit) {
  return (std::max(amount, 1U) + unit - 1) / unit * unit;
}

}  // namespace

results::Occupancy occupancy_of(const BlockNeeds& block, const gpu::Multiprocessor& limits) {
  const uint32_t threads = round_up(block.threads, kWarpSize);
  const uint32_t warps_with_registers =
      kRegistersPerScheduler / round_up(block.registers * kWarpSize, kRegisterUnit) * kSchedulers;
  const uint32_t shared = round_up(block.shared_bytes + limits.reserved_shared_bytes, kSharedUnit);
  using Limit = std::pair<uint32_t, const char*>;
  const std::array candidates{Limit{limits.threads / threads, "threads"},
                              Limit{limits.blocks, "blocks"},
                              Limit{warps_with_registers * kWarpSize / threads, "registers"},
                              Limit{limits.shared_bytes / shared, "shared memory"}};
  const auto [blocks, limit] = std::ranges::min(candidates, {}, &Limit::first);
  return {blocks, static_cast<double>(blocks) * threads / limits.threads, limit};
}

}  // namespace warpschool::tools
