#include "simulator/runtime/launch_shape.h"

#include <fmt/format.h>

#include "simulator/runtime/device_model.h"
#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {
namespace {

using results::Dim3;

std::string spell(Dim3 size) {
  if (size.z != 1) return fmt::format("{} x {} x {}", size.x, size.y, size.z);
  return size.y != 1 ? fmt::format("{} x {}", size.x, size.y) : fmt::format("{}", size.x);
}

bool exceeds(Dim3 size, Dim3 most) { return size.x > most.x || size.y > most.y || size.z > most.z; }
bool is_empty(Dim3 size) { return size.x == 0 || size.y == 0 || size.z == 0; }

void check_sizes(Dim3 grid, Dim3 block, CudaError error) {
  if (is_empty(grid)) {
    throw Refusal(error, fmt::format("a grid of {} blocks is empty", spell(grid)),
                  "Does the division round up, and is there any work to launch?");
  }
  if (is_empty(block)) {
    throw Refusal(error, fmt::format("a block of {} threads is empty", spell(block)));
  }
  if (exceeds(block, model::kMaxBlock) || block.volume() > model::kMaxThreadsPerBlock) {
    throw Refusal(
        error,
        fmt::format("a block of {} threads is too large: the most is {} in all, and {} in z",
                    spell(block), model::kMaxThreadsPerBlock, model::kMaxBlock.z),
        "The order is <<<blocks, threads>>>. More work needs more blocks, not larger ones.");
  }
  if (exceeds(grid, model::kMaxGrid)) {
    throw Refusal(error, fmt::format("a grid of {} blocks is too large: the most is {}",
                                     spell(grid), spell(model::kMaxGrid)));
  }
}

void check_shared(const Kernel& kernel, uint64_t bytes) {
  if (bytes <= kernel.max_dynamic_shared) return;
  const bool could_fit =
      bytes <= model::kSharedPerBlockOnRequest &&
      bytes + kernel.info->static_shared_bytes <= model::kSharedPerBlockOnRequest;
  throw Refusal(CudaError::kInvalidValue,
                fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}", bytes,
                            kernel.max_dynamic_shared),
                could_fit ? "For more, raise cudaFuncAttributeMaxDynamicSharedMemorySize with "
                            "cudaFuncSetAttribute first."
                          : "Each block gets this much. How much does one block need?");
}

}  // namespace

void check_shape(const Kernel& kernel, const LaunchShape& shape, int toolkit_version) {
  check_sizes(
      shape.grid, shape.block,
      toolkit_version >= 13000 ? CudaError::kInvalidValue : CudaError::kInvalidConfiguration);
  const auto threads = static_cast<uint32_t>(shape.block.volume());
  if (threads > kernel.info->max_threads) {
    throw Refusal(CudaError::kInvalidValue,
                  fmt::format("a block has {} threads, and its __launch_bounds__ allow {}", threads,
                              kernel.info->max_threads));
  }
  if (threads > model::max_threads(kernel.registers)) {
    throw Refusal(CudaError::kLaunchOutOfResources,
                  fmt::format("at {} registers a thread, a block can have {} threads, not {}",
                              kernel.registers, model::max_threads(kernel.registers), threads),
                  "Use smaller blocks, or tell the compiler their size with __launch_bounds__.");
  }
  check_shared(kernel, shape.dynamic_shared_bytes);
  if (!shape.cooperative) return;
  const uint64_t shared = shape.dynamic_shared_bytes + kernel.info->static_shared_bytes;
  const uint64_t resident =
      uint64_t{model::resident_blocks(threads, kernel.registers, shared)} * model::kMultiprocessors;
  if (shape.grid.volume() > resident) {
    throw Refusal(CudaError::kCooperativeLaunchTooLarge,
                  fmt::format("all {} blocks must be resident at once, and this device holds {}",
                              shape.grid.volume(), resident),
                  "Size the grid from cudaOccupancyMaxActiveBlocksPerMultiprocessor.");
  }
}

}  // namespace warpschool::runtime
