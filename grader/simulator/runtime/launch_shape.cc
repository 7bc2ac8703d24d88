#include "simulator/runtime/launch_shape.h"

#include "results/say.h"
#include "simulator/runtime/device_model.h"
#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {
namespace {

using results::Dim3;

bool exceeds(Dim3 size, Dim3 most) { return size.x > most.x || size.y > most.y || size.z > most.z; }
bool is_empty(Dim3 size) { return size.x == 0 || size.y == 0 || size.z == 0; }

void check_sizes(Dim3 grid, Dim3 block, CudaError error) {
  if (is_empty(grid)) {
    throw Refusal(error, say<"launch.empty_grid(grid)">(grid));
  }
  if (is_empty(block)) {
    throw Refusal(error, say<"launch.empty_block(block)">(block));
  }
  if (exceeds(block, model::kMaxBlock) || block.volume() > model::kMaxThreadsPerBlock) {
    throw Refusal(error, say<"launch.large_block(block, most, most_in_z)">(
                             block, model::kMaxThreadsPerBlock, model::kMaxBlock.z));
  }
  if (exceeds(grid, model::kMaxGrid)) {
    throw Refusal(error, say<"launch.large_grid(grid, most)">(grid, model::kMaxGrid));
  }
}

void check_shared(const Kernel& kernel, uint64_t bytes) {
  if (bytes <= kernel.max_dynamic_shared) return;
  const bool could_fit =
      bytes <= model::kSharedPerBlockOnRequest &&
      bytes + kernel.info->static_shared_bytes <= model::kSharedPerBlockOnRequest;
  throw Refusal(CudaError::kInvalidValue, say<"launch.shared(bytes, most, could_fit)">(
                                              bytes, kernel.max_dynamic_shared, could_fit));
}

}  // namespace

void check_shape(const Kernel& kernel, const LaunchShape& shape, int toolkit_version) {
  check_sizes(
      shape.grid, shape.block,
      toolkit_version >= 13000 ? CudaError::kInvalidValue : CudaError::kInvalidConfiguration);
  const auto threads = static_cast<uint32_t>(shape.block.volume());
  if (threads > kernel.info->max_threads) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"launch.bounds(threads, most)">(threads, kernel.info->max_threads));
  }
  if (threads > model::max_threads(kernel.registers)) {
    throw Refusal(CudaError::kLaunchOutOfResources,
                  say<"launch.registers(registers, most, threads)">(
                      kernel.registers, model::max_threads(kernel.registers), threads));
  }
  check_shared(kernel, shape.dynamic_shared_bytes);
  if (!shape.cooperative) return;
  const uint64_t shared = shape.dynamic_shared_bytes + kernel.info->static_shared_bytes;
  const uint64_t resident =
      uint64_t{model::resident_blocks(threads, kernel.registers, shared)} * model::kMultiprocessors;
  if (shape.grid.volume() > resident) {
    throw Refusal(CudaError::kCooperativeLaunchTooLarge,
                  say<"launch.not_resident(blocks, most)">(shape.grid.volume(), resident));
  }
}

}  // namespace warpschool::runtime
