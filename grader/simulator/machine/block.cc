#include "simulator/machine/block.h"

#include <algorithm>

#include "simulator/machine/grid.h"

namespace warpschool::machine {

Block::Block(Grid& grid, Cluster& home, uint32_t number)
    : cluster(home),
      residence(number),
      rank(home.blocks.size()),
      shared_bytes(grid.context.shared_bytes + 1),
      shared_states(shared_bytes.size()) {
  for (const SharedVariable& variable : grid.program.shared) {
    shared_regions.push_back(
        {.space = Space::kShared,
         .rank = static_cast<uint8_t>(rank),
         .base = kSharedWindow + plot_start(shared_regions.size()) + variable.offset,
         .size = variable.is_dynamic ? grid.request.dynamic_shared_bytes : variable.size,
         .variable = &variable,
         .bytes = &shared_bytes[variable.offset],
         .states = &shared_states[variable.offset]});
  }
  const auto threads = static_cast<uint32_t>(grid.request.block.volume());
  for (uint32_t first = 0; first < threads; first += kWarpSize) {
    warps.push_back(
        std::make_unique<Warp>(grid, *this, first / kWarpSize, lanes_below(threads - first)));
  }
}

void Block::restart(uint64_t block_index, Dim3 block_id) {
  index = block_index;
  id = block_id;
  live_warps = lanes_below(warps.size());
  barriers = {};
  barriers_in_use = barriers_passed = 0;
  transactions.clear();
  // No block may see what another has left, since that depends on which thread ran which.
  std::ranges::fill(shared_bytes, std::byte{0});
  std::ranges::fill(shared_states, ByteState::kUndefined);
  for (const Region& region : shared_regions) {
    if (region.variable->is_reserved) std::fill_n(region.states, region.size, ByteState::kHost);
  }
  for (const auto& warp : warps) warp->restart();
}

Cluster::Cluster(Grid& grid, uint32_t first_residence) : shape(grid.request.cluster_shape()) {
  while (blocks.size() < shape.volume()) {
    blocks.push_back(std::make_unique<Block>(grid, *this, first_residence + blocks.size()));
  }
}

void Cluster::restart(const Grid& grid, uint64_t cluster_index) {
  const Dim3 all = grid.request.grid;
  index = cluster_index;
  barrier_in_use = false;
  if (blocks.size() == 1) return blocks.front()->restart(index, coordinates_of(index, all));

  const Dim3 id = coordinates_of(index, {all.x / shape.x, all.y / shape.y, all.z / shape.z});
  for (const auto& block : blocks) {
    const Dim3 inside = coordinates_of(block->rank, shape);
    const Dim3 at{id.x * shape.x + inside.x, id.y * shape.y + inside.y, id.z * shape.z + inside.z};
    block->restart((uint64_t{at.z} * all.y + at.y) * all.x + at.x, at);
    grid.notify(&Observer::on_block_begin, block->warps.front()->place);
  }
}

}  // namespace warpschool::machine
