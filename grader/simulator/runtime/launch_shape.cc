#include "simulator/runtime/launch_shape.h"

#include "results/say.h"
#include "simulator/runtime/refusal.h"
#include "simulator/target/occupancy.h"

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
  if (exceeds(block, target::kMaxBlock) || block.volume() > target::kMaxThreadsPerBlock) {
    throw Refusal(error, say<"launch.large_block(block, most, most_in_z)">(
                             block, target::kMaxThreadsPerBlock, target::kMaxBlock.z));
  }
  if (exceeds(grid, target::kMaxGrid)) {
    throw Refusal(error, say<"launch.large_grid(grid, most)">(grid, target::kMaxGrid));
  }
}

void check_shared(const Kernel& kernel, uint64_t bytes) {
  if (bytes <= kernel.max_dynamic_shared) return;
  const int64_t room = int64_t{kernel.target->multiprocessor.most_shared_per_block()} -
                       kernel.info->static_shared_bytes;
  const bool could_fit = std::cmp_less_equal(bytes, room);
  throw Refusal(CudaError::kInvalidValue, say<"launch.shared(bytes, most, could_fit)">(
                                              bytes, kernel.max_dynamic_shared, could_fit));
}

void check_cluster(const Kernel& kernel, const LaunchShape& shape) {
  const std::optional<Dim3> given = cluster_of(kernel, shape);
  if (!given && kernel.info->needs_cluster)
    throw Refusal(CudaError::kInvalidClusterSize, say<"launch.no_cluster">());
  if (!given) return;
  const Dim3 cluster = *given;
  if (kernel.target->cluster_blocks == 0 && cluster.volume() > 1) {
    throw Halt(results::FindingKind::kUnsupported,
               say<"unsupported.needs_hopper(is_launch)">(true));
  }
  if (const auto required = kernel.info->required_cluster; required && cluster != *required) {
    throw Refusal(CudaError::kInvalidClusterSize,
                  say<"launch.required_cluster(cluster, required)">(cluster, *required));
  }
  const uint32_t most = most_cluster_blocks(kernel);
  if (is_empty(cluster) || exceeds(cluster, {most, most, most}) || cluster.volume() > most) {
    throw Refusal(CudaError::kInvalidClusterSize,
                  say<"launch.large_cluster(cluster, most)">(cluster, most));
  }
  if (shape.grid.x % cluster.x != 0 || shape.grid.y % cluster.y != 0 ||
      shape.grid.z % cluster.z != 0) {
    throw Refusal(CudaError::kInvalidClusterSize,
                  say<"launch.partial_cluster(grid, cluster)">(shape.grid, cluster));
  }
}

}  // namespace

void apply_attribute(LaunchShape& shape, int32_t id, const std::array<uint32_t, 3>& value) {
  constexpr int32_t kCooperative = 2;
  constexpr int32_t kClusterDimension = 4;
  if (id == kCooperative) shape.cooperative = value[0] != 0;
  if (id == kClusterDimension) shape.cluster = {value[0], value[1], value[2]};
}

std::optional<Dim3> cluster_of(const Kernel& kernel, const LaunchShape& shape) {
  if (shape.cluster && *shape.cluster != Dim3{}) return shape.cluster;
  return is_empty(kernel.cluster) ? kernel.info->required_cluster : kernel.cluster;
}

uint32_t most_cluster_blocks(const Kernel& kernel) {
  return std::max(kernel.target->cluster_blocks * (kernel.allows_large_clusters ? 2 : 1), 1U);
}

void check_shape(const Kernel& kernel, const LaunchShape& shape, int toolkit_version) {
  check_sizes(
      shape.grid, shape.block,
      toolkit_version >= 13000 ? CudaError::kInvalidValue : CudaError::kInvalidConfiguration);
  const auto threads = static_cast<uint32_t>(shape.block.volume());
  if (const auto required = kernel.info->required_block; required && shape.block != *required) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"launch.required_block(block, required)">(shape.block, *required));
  }
  if (threads > kernel.info->max_threads) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"launch.bounds(threads, most)">(threads, kernel.info->max_threads));
  }
  if (threads > target::max_threads(kernel.registers)) {
    throw Refusal(CudaError::kLaunchOutOfResources,
                  say<"launch.registers(registers, most, threads)">(
                      kernel.registers, target::max_threads(kernel.registers), threads));
  }
  check_shared(kernel, shape.dynamic_shared_bytes);
  check_cluster(kernel, shape);
  if (!shape.cooperative) return;
  const uint64_t resident = uint64_t{kernel.resident_blocks(threads, shape.dynamic_shared_bytes)} *
                            target::kMultiprocessors;
  if (shape.grid.volume() > resident) {
    throw Refusal(CudaError::kCooperativeLaunchTooLarge,
                  say<"launch.not_resident(blocks, most)">(shape.grid.volume(), resident));
  }
}

}  // namespace warpschool::runtime
