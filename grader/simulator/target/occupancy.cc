#include "simulator/target/occupancy.h"

#include <algorithm>
#include <array>

#include "results/execution.h"

namespace warpschool::target {
namespace {

using results::kWarpSize;

constexpr uint32_t kSchedulers = 4;      // Each has its own share of the registers.
constexpr uint32_t kRegisterUnit = 256;  // A warp gets its registers in these.
constexpr uint32_t kSharedUnit = 128;

uint32_t round_up(uint32_t amount, uint32_t unit) {
  return (std::max(amount, 1U) + unit - 1) / unit * unit;
}

uint32_t threads_with(uint32_t registers) {
  const uint32_t of_warp = round_up(registers * kWarpSize, kRegisterUnit);
  return kRegisters / kSchedulers / of_warp * kSchedulers * kWarpSize;
}

}  // namespace

results::Occupancy occupancy_of(const BlockNeeds& block, const Multiprocessor& limits) {
  const uint32_t threads = round_up(block.threads, kWarpSize);
  const uint32_t shared = round_up(block.shared_bytes + limits.reserved_shared_bytes, kSharedUnit);
  using Limit = std::pair<uint32_t, const char*>;
  const std::array candidates{
      Limit{threads > kMaxThreadsPerBlock ? 0 : limits.threads / threads, "threads"},
      Limit{limits.blocks, "blocks"}, Limit{threads_with(block.registers) / threads, "registers"},
      Limit{limits.shared_bytes / shared, "shared memory"}};
  const auto [blocks, limit] = std::ranges::min(candidates, {}, &Limit::first);
  return {blocks, static_cast<double>(blocks) * threads / limits.threads, limit};
}

uint32_t max_threads(uint32_t registers_per_thread) {
  return std::min(kMaxThreadsPerBlock, threads_with(registers_per_thread));
}

uint32_t shared_bytes_for(uint32_t blocks, const Multiprocessor& limits) {
  const uint32_t share = limits.shared_bytes / std::clamp(blocks, 1U, limits.blocks);
  return share / kSharedUnit * kSharedUnit - limits.reserved_shared_bytes;
}

}  // namespace warpschool::target
