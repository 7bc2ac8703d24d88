#include "simulator/machine/request.h"

#include "simulator/machine/claims.h"
#include "simulator/machine/grid.h"
#include "simulator/machine/loaded_module.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kStepsPerExtraPart = 8;

size_t pc_of(const Warp& warp) {
  return warp.place.instruction - warp.grid.program.instructions.data();
}

// Without clusters, the bits that would name a neighbour are part of an index that is far too
// large.
bool has_clusters(const Block& block) {
  const target::Target* gpu = target::find(block.warps.front()->grid.program.module->code().target);
  return gpu != nullptr && gpu->cluster_blocks > 0;
}

Region region_of_neighbour(const Block& block, Address address) {
  const uint32_t plot = plot_of(without_rank(address));
  const uint32_t rank = rank_of(address, block.rank);
  if (plot >= block.shared_regions.size() || !has_clusters(block)) return {.space = Space::kShared};
  if (rank >= block.cluster.blocks.size()) return {Space::kShared, static_cast<uint8_t>(rank)};
  Region region = block.cluster.blocks[rank]->shared_regions[plot];
  region.base = with_rank(region.base, rank);
  return region;
}

Region shared_region(const Block& block, Address address) {
  const uint32_t plot = plot_of(address);
  return plot < block.shared_regions.size() ? block.shared_regions[plot]
                                            : region_of_neighbour(block, address);
}

Region global_region(Warp& warp, Address address, unsigned lane) {
  const Allocation*& last = warp.grid.last_allocations[pc_of(warp)];
  if (last && address - last->base < last->size) return region_of(*last);
  if (const Allocation* nearest = warp.grid.device.memory.nearest(address)) {
    // What lies far from everything is better named after this instruction's earlier target.
    const bool far =
        std::min(address - nearest->base - nearest->size, nearest->base - address) > kPlotSize;
    if (!last || !far || nearest->contains(address, 1)) last = nearest;
    return region_of(*last);
  }
  // An unsigned index just below zero takes a generic pointer out of its window.
  for (const Address element_size : {4, 8, 2, 1, 16}) {
    const Space space = space_of(address - element_size * kWindowSize);
    if (space == Space::kShared) return shared_region(warp.block, address);
    if (space == Space::kLocal) return warp.local.region(lane, address);
  }
  return {};
}

bool is_writable(const Region& region, AccessKind kind) {
  return region.space == Space::kGlobal || region.space == Space::kShared ||
         (region.space == Space::kLocal && kind == AccessKind::kStore);
}

bool fits(const Region& region, Address address, uint32_t width) {
  return region.size >= width && address - region.base <= region.size - width;
}

std::optional<Fault> fault_of(const Region& region, const AccessStyle& style, Address address) {
  if (region.space == Space::kGlobal && !region.allocation) {
    const bool near_zero = address + kWindowSize < 2 * kWindowSize;
    return near_zero ? Fault::kNull : Fault::kNotDeviceMemory;
  }
  if (region.allocation && region.allocation->freed) return Fault::kFreed;
  if (!fits(region, address, style.width)) return Fault::kOutOfBounds;
  if (address % style.width != 0) return Fault::kMisaligned;
  if (style.kind != AccessKind::kLoad && !is_writable(region, style.kind)) return Fault::kReadOnly;
  return std::nullopt;
}

template <typename Lanes>
void add_offset(const Lanes& bases, const AddressOperand& operand, Lanes64& addresses) {
  const auto offset = static_cast<uint64_t>(operand.offset);
  const Address window = operand.space ? window_of(*operand.space) : 0;
  const Address bits = window != 0 ? kWindowSize - 1 : ~Address{0};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    addresses[lane] = window | ((bases[lane] + offset) & bits);
  }
}

bool is_contiguous(const Lanes64& addresses, uint32_t width) {
  if (addresses.back() - addresses.front() != uint64_t{width} * (kWarpSize - 1)) return false;
  uint64_t differences = 0;
  for (unsigned lane = 1; lane < kWarpSize; ++lane) {
    differences |= addresses[lane] - addresses[lane - 1] - width;
  }
  return differences == 0;
}

// Without branches or comparisons, so that it is vectorised.
bool all_fit(const Lanes64& addresses, const Region& region, uint32_t width) {
  const uint64_t last = region.size - width;
  uint64_t signs = 0;
  uint64_t low_bits = 0;
  for (const Address address : addresses) {
    const uint64_t offset = address - region.base;
    signs |= offset | (last - offset);
    low_bits |= address;
  }
  return signs >> 63 == 0 && (low_bits & (width - 1)) == 0;
}

}  // namespace

Request request_for(Warp& warp, const AddressOperand& operand, LaneMask lanes) {
  const Registers& registers = warp.registers;
  warp.use(operand.base, lanes, Use::kAddress);
  Request request;
  request.lanes = lanes & ~registers.taint(operand.base).lanes;
  if (operand.base.storage == Storage::kLanes64) {
    add_offset(registers.wide(operand.base), operand, request.addresses);
  } else {
    add_offset(registers.narrow(operand.base), operand, request.addresses);
  }
  return request;
}

const Shape* find_shape(Warp& warp, const AddressOperand& operand, LaneMask lanes) {
  return warp.grid.shapes.find(pc_of(warp), request_for(warp, operand, lanes).addresses, lanes);
}

Region locate(Warp& warp, Address address, unsigned lane) {
  switch (space_of(address)) {
    case Space::kShared:
      return shared_region(warp.block, address);
    case Space::kLocal:
      return warp.local.region(lane, address);
    case Space::kParam:
      return {.space = Space::kParam,
              .base = kParameterWindow + plot_start(0),
              .size = warp.grid.request.kernel->parameter_bytes,
              .bytes = warp.grid.parameters.data(),
              .states = warp.grid.parameter_states.data()};
    default:
      return global_region(warp, address, lane);
  }
}

std::optional<Region> locate_range(Warp& warp, unsigned lane, AccessStyle style, Address address,
                                   uint64_t size, uint32_t alignment) {
  const Region region = locate(warp, address, lane);
  style.traffic = Traffic::kBulk;
  style.width = 1;
  std::optional<Fault> fault = fault_of(region, style, address);
  const uint64_t room = fault ? 0 : region.base + region.size - address;
  if (!fault && address % alignment != 0) {
    fault = Fault::kMisaligned;
    style.width = alignment;
  } else if (size > room) {
    fault = fault.value_or(Fault::kOutOfBounds);
    style.width = std::min<uint64_t>(size - room, UINT32_MAX);
    address += room;
  }
  if (!fault && warp.grid.claimant && region.allocation)
    warp.grid.claimant->claim_range(*region.allocation, style.kind);
  if (!fault) return region;
  Lanes64 addresses{};
  addresses[lane] = address;
  warp.grid.notify(&Observer::on_fault,
                   MemoryAccess{warp.place, style, region, addresses, lane_bit(lane)}, *fault);
  return std::nullopt;
}

Address address_for(Warp& warp, const AddressOperand& operand, unsigned lane) {
  return request_for(warp, operand, lane_bit(lane)).addresses[lane];
}

Parts::Parts(Warp& warp, const AccessStyle& style, const Request& request, const std::byte* stored)
    : warp_(warp),
      remaining_(request.lanes),
      access_{.place = warp.place,
              .style = style,
              .region = region_,
              .addresses = request.addresses,
              .stored = stored,
              .request = ++warp.grid.requests} {}

const MemoryAccess* Parts::next() {
  while (remaining_ != 0) {
    const unsigned lead = first_lane(remaining_);
    region_ = locate(warp_, access_.addresses[lead], lead);
    access_.first_part = access_.lanes == 0;  // Lanes that fault are a part too.
    access_.contiguous = false;
    access_.shape = nullptr;
    if (fault_of(region_, access_.style, access_.addresses[lead])) {
      report_faults(lead);
      continue;
    }
    access_.lanes = lanes_within_region(lead);
    if (any_) warp_.block.steps += kStepsPerExtraPart;
    any_ = true;
    remaining_ &= ~access_.lanes;
    if (region_.space != Space::kLocal) {
      access_.shape = warp_.grid.shapes.find(pc_of(warp_), access_.addresses, access_.lanes);
      if (access_.shape) access_.lowest = access_.addresses[access_.shape->lowest_lane];
    }
    warp_.grid.claim(access_, warp_.block);
    warp_.grid.notify_access(access_);
    return &access_;
  }
  return nullptr;
}

LaneMask Parts::lanes_within_region(unsigned lead) {
  const Lanes64& addresses = access_.addresses;
  const uint32_t width = access_.style.width;
  LaneMask lanes = remaining_;
  if (region_.space == Space::kLocal) {
    lanes = warp_.local.lanes_alike(lanes, lead, addresses[lead]);
  } else if (lanes == kAllLanes && is_contiguous(addresses, width) &&
             fits(region_, addresses.back(), width)) {
    access_.contiguous = true;
    return lanes;
  }
  warp_.block.steps += steps_to_gather(region_.space);
  if (lanes == kAllLanes && all_fit(addresses, region_, width)) return lanes;
  return lanes_where(lanes, [&](unsigned lane) {
    return fits(region_, addresses[lane], width) && (addresses[lane] & (width - 1)) == 0;
  });
}

// Takes along the lanes that are close to the lead and wrong in the same way.
void Parts::report_faults(unsigned lead) {
  const Lanes64& addresses = access_.addresses;
  const std::optional<Fault> fault = fault_of(region_, access_.style, addresses[lead]);
  const uint64_t reach = region_.space == Space::kGlobal ? uint64_t{16} * kPlotSize : kPlotMargin;
  access_.lanes = lanes_where(remaining_, [&](unsigned lane) {
    return addresses[lane] - addresses[lead] + reach < 2 * reach &&
           fault_of(region_, access_.style, addresses[lane]) == fault;
  });
  remaining_ &= ~access_.lanes;
  warp_.block.steps += kStepsPerExtraPart;
  warp_.grid.notify(&Observer::on_fault, access_, fault.value_or(Fault::kOutOfBounds));
}

}  // namespace warpschool::machine
