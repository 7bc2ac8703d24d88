#include "simulator/machine/block.h"

#include <algorithm>

#include "simulator/machine/grid.h"

namespace warpschool::machine {

Block::Block(Grid& grid, uint32_t number)
    : residence(number),
      shared_bytes(grid.context.shared_bytes + 1),
      shared_states(shared_bytes.size()) {
  for (const SharedVariable& variable : grid.program.shared) {
    shared_regions.push_back(
        {.space = Space::kShared,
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

void Block::restart(const Grid& grid, uint64_t block_index) {
  index = block_index;
  id = coordinates_of(block_index, grid.request.grid);
  live_warps = lanes_below(warps.size());
  barriers = {};
  barriers_in_use = 0;
  std::ranges::fill(shared_states, ByteState::kUndefined);
  for (const Region& region : shared_regions) {
    if (!region.variable->is_reserved) continue;
    std::fill_n(region.bytes, region.size, std::byte{0});
    std::fill_n(region.states, region.size, ByteState::kHost);
  }
  for (const auto& warp : warps) warp->restart();
}

}  // namespace warpschool::machine
