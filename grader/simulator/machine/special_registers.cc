#include "simulator/machine/special_registers.h"

#include <algorithm>

#include "simulator/machine/grid.h"

namespace warpschool::machine {
namespace {

// Reading the clock takes long, so that a loop which waits for it to pass soon ends.
constexpr uint64_t kTicksPerClockRead = 1024;

struct SpecialRegister {
  std::string_view name;
  Lifetime lifetime;
  uint64_t (*value)(const Warp& warp, unsigned lane);
};

using Axis = uint32_t Dim3::*;

template <Axis kAxis>
uint64_t thread_id(const Warp& warp, unsigned lane) {
  return coordinates_of(warp.place.warp * kWarpSize + lane, warp.grid.request.block).*kAxis;
}
template <Axis kAxis>
uint64_t block_size(const Warp& warp, unsigned /*lane*/) {
  return warp.grid.request.block.*kAxis;
}
template <Axis kAxis>
uint64_t block_id(const Warp& warp, unsigned /*lane*/) {
  return warp.block.id.*kAxis;
}
template <Axis kAxis>
uint64_t grid_size(const Warp& warp, unsigned /*lane*/) {
  return warp.grid.request.grid.*kAxis;
}
template <Axis kAxis>
uint64_t cluster_id(const Warp& warp, unsigned /*lane*/) {
  return warp.block.id.*kAxis / warp.block.cluster.shape.*kAxis;
}
template <Axis kAxis>
uint64_t cluster_count(const Warp& warp, unsigned /*lane*/) {
  return warp.grid.request.grid.*kAxis / warp.block.cluster.shape.*kAxis;
}
template <Axis kAxis>
uint64_t id_in_cluster(const Warp& warp, unsigned /*lane*/) {
  return warp.block.id.*kAxis % warp.block.cluster.shape.*kAxis;
}
template <Axis kAxis>
uint64_t cluster_size(const Warp& warp, unsigned /*lane*/) {
  return warp.block.cluster.shape.*kAxis;
}
uint64_t cluster_rank(const Warp& warp, unsigned /*lane*/) { return warp.block.rank; }
uint64_t cluster_volume(const Warp& warp, unsigned /*lane*/) {
  return warp.block.cluster.shape.volume();
}
uint64_t has_clusters(const Warp& warp, unsigned /*lane*/) {
  return warp.grid.request.cluster || warp.grid.request.kernel->required_cluster ? 1 : 0;
}
template <uint64_t kValue>
uint64_t fixed(const Warp& /*warp*/, unsigned /*lane*/) {
  return kValue;
}
template <unsigned kShift>
uint64_t ticks(const Warp& warp, unsigned /*lane*/) {
  return (warp.grid.device.clock + warp.grid.now(warp.block)) >> kShift;
}
template <unsigned kShift>
uint64_t sync_workspace(const Warp& warp, unsigned /*lane*/) {
  return warp.grid.sync_workspace >> kShift;
}
template <unsigned kPast, LaneMask kFlip>
uint64_t lower_lanes(const Warp& /*warp*/, unsigned lane) {
  return lanes_below(lane + kPast) ^ kFlip;
}
uint64_t lane_id(const Warp& /*warp*/, unsigned lane) { return lane; }
uint64_t own_lane(const Warp& /*warp*/, unsigned lane) { return lane_bit(lane); }
uint64_t warp_id(const Warp& warp, unsigned /*lane*/) { return warp.place.warp; }
uint64_t multiprocessor(const Warp& warp, unsigned /*lane*/) {
  return warp.block.index % target::kMultiprocessors;
}
uint64_t dynamic_shared_size(const Warp& warp, unsigned /*lane*/) {
  return warp.grid.request.dynamic_shared_bytes;
}
uint64_t total_shared_size(const Warp& warp, unsigned /*lane*/) {
  return warp.grid.request.shared_bytes();
}

using enum Lifetime;
constexpr auto kSpecialRegisters = std::to_array<SpecialRegister>({
    {"%tid.x", kLaunch, thread_id<&Dim3::x>},
    {"%tid.y", kLaunch, thread_id<&Dim3::y>},
    {"%tid.z", kLaunch, thread_id<&Dim3::z>},
    {"%ntid.x", kLaunch, block_size<&Dim3::x>},
    {"%ntid.y", kLaunch, block_size<&Dim3::y>},
    {"%ntid.z", kLaunch, block_size<&Dim3::z>},
    {"%ctaid.x", kBlock, block_id<&Dim3::x>},
    {"%ctaid.y", kBlock, block_id<&Dim3::y>},
    {"%ctaid.z", kBlock, block_id<&Dim3::z>},
    {"%nctaid.x", kLaunch, grid_size<&Dim3::x>},
    {"%nctaid.y", kLaunch, grid_size<&Dim3::y>},
    {"%nctaid.z", kLaunch, grid_size<&Dim3::z>},
    {"%clusterid.x", kBlock, cluster_id<&Dim3::x>},
    {"%clusterid.y", kBlock, cluster_id<&Dim3::y>},
    {"%clusterid.z", kBlock, cluster_id<&Dim3::z>},
    {"%nclusterid.x", kLaunch, cluster_count<&Dim3::x>},
    {"%nclusterid.y", kLaunch, cluster_count<&Dim3::y>},
    {"%nclusterid.z", kLaunch, cluster_count<&Dim3::z>},
    {"%cluster_ctaid.x", kBlock, id_in_cluster<&Dim3::x>},
    {"%cluster_ctaid.y", kBlock, id_in_cluster<&Dim3::y>},
    {"%cluster_ctaid.z", kBlock, id_in_cluster<&Dim3::z>},
    {"%cluster_nctaid.x", kLaunch, cluster_size<&Dim3::x>},
    {"%cluster_nctaid.y", kLaunch, cluster_size<&Dim3::y>},
    {"%cluster_nctaid.z", kLaunch, cluster_size<&Dim3::z>},
    {"%cluster_ctarank", kLaunch, cluster_rank},
    {"%cluster_nctarank", kLaunch, cluster_volume},
    {"%is_explicit_cluster", kLaunch, has_clusters},
    {"%laneid", kLaunch, lane_id},
    {"%warpid", kLaunch, warp_id},
    {"%nwarpid", kLaunch, fixed<64>},
    {"%smid", kBlock, multiprocessor},
    {"%nsmid", kLaunch, fixed<target::kMultiprocessors>},
    {"%gridid", kLaunch, fixed<1>},
    {"%lanemask_eq", kLaunch, own_lane},
    {"%lanemask_lt", kLaunch, lower_lanes<0, 0>},
    {"%lanemask_le", kLaunch, lower_lanes<1, 0>},
    {"%lanemask_ge", kLaunch, lower_lanes<0, kAllLanes>},
    {"%lanemask_gt", kLaunch, lower_lanes<1, kAllLanes>},
    {"%dynamic_smem_size", kLaunch, dynamic_shared_size},
    {"%total_smem_size", kLaunch, total_shared_size},
    {"%envreg0", kLaunch, fixed<0>},
    {"%envreg1", kLaunch, sync_workspace<32>},
    {"%envreg2", kLaunch, sync_workspace<0>},
    {"%clock", kInstant, ticks<0>},
    {"%clock_hi", kInstant, ticks<32>},
    {"%clock64", kInstant, ticks<0>},
    {"%globaltimer", kInstant, ticks<0>},
    {"%globaltimer_lo", kInstant, ticks<0>},
    {"%globaltimer_hi", kInstant, ticks<32>},
});

}  // namespace

std::optional<uint32_t> find_special_register(std::string_view name) {
  const auto* found = std::ranges::find(kSpecialRegisters, name, &SpecialRegister::name);
  if (found == kSpecialRegisters.end()) return std::nullopt;
  return found - kSpecialRegisters.begin();
}

Lifetime lifetime_of(uint32_t id) { return kSpecialRegisters.at(id).lifetime; }

void set_special_registers(Warp& warp, Lifetime lifetime) {
  if (lifetime == kInstant) {
    warp.grid.require_order();
    warp.grid.device.clock += kTicksPerClockRead;
  }
  for (const Special& special : warp.grid.program.specials) {
    const SpecialRegister& definition = kSpecialRegisters[special.id];
    if (definition.lifetime != lifetime) continue;
    if (lifetime != kLaunch) {
      warp.registers.fill(special.slot, kAllLanes, definition.value(warp, 0));
      continue;
    }
    Lanes64 values;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) values[lane] = definition.value(warp, lane);
    warp.registers.set(special.slot, kAllLanes, values);
  }
}

}  // namespace warpschool::machine
