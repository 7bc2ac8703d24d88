#include "simulator/machine/instructions/bulk_transfer.h"

#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/isa/float_format.h"
#include "simulator/machine/transfer.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kStepsPerSide = 64;
constexpr uint64_t kBytesPerStep = 16;

AccessKind kind_of(isa::AtomicFunction reduction) {
  return reduction != nullptr ? AccessKind::kAtomic : AccessKind::kStore;
}

void round_to_tf32(std::span<std::byte> bytes) {
  constexpr unsigned kDropped = isa::kSingleFormat.fraction_bits - isa::kTf32Format.fraction_bits;
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint32_t)) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    word = isa::encode(isa::kTf32Format, isa::decode(isa::kSingleFormat, word)) << kDropped;
    std::memcpy(&bytes[at], &word, sizeof word);
  }
}

}  // namespace

void announce_read(const Warp& warp, const BulkAccess& read) {
  warp.grid.notify(&Observer::on_bulk_access, read);
  const auto is_copying = [](const auto& each) { return !each->copies.empty(); };
  if (read.region.space != Space::kShared || std::ranges::none_of(warp.block.warps, is_copying))
    return;
  for (const Run run : read.runs) {
    const std::span states(read.region.states + run.offset, run.size);
    const auto early = std::ranges::find(states, OriginCodes::kInFlight);
    if (early == states.end()) continue;
    const AccessStyle style{.traffic = Traffic::kBulk, .type = read.type, .width = 1};
    Lanes64 addresses{};
    addresses[read.lane] = read.region.base + run.offset + (early - states.begin());
    return warp.grid.notify(
        &Observer::on_load_before_copy,
        MemoryAccess{warp.place, style, read.region, addresses, lane_bit(read.lane)});
  }
}

// A box that is larger than any shared memory will fault there, and so needs no room.
BulkTransfer::BulkTransfer(Warp& warp, unsigned lane, const Box& box, Engine engine)
    : warp_(warp),
      lane_(lane),
      box_(box),
      engine_(engine),
      bytes_(box.bytes() > kMaxVariableSize ? 0 : box.bytes()),
      states_(bytes_.size(), ByteState::kKernel) {}

std::optional<BulkTransfer::Side> BulkTransfer::global_side(AccessKind kind) const {
  if (box_.inside.empty() || bytes_.empty()) return std::nullopt;
  Address lowest = box_.inside.front().global;
  uint64_t size = 0;
  for (const Box::Stretch& stretch : box_.inside) lowest = std::min(lowest, stretch.global);
  for (const Box::Stretch& stretch : box_.inside) {
    size = std::max({size, stretch.global - lowest, stretch.global - lowest + stretch.size});
  }
  const auto region =
      locate_range(warp_, lane_, {.kind = kind, .type = box_.type}, lowest, size, kPieceBytes);
  if (!region) return std::nullopt;
  if (!region->allocation) warp_.stop(Stop::Cause::kTrap, lane_bit(lane_));
  Side side{*region};
  for (const Box::Stretch& stretch : box_.inside) {
    side.runs.push_back({stretch.global - region->base, stretch.size});
    side.offsets.push_back(stretch.offset);
  }
  return side;
}

std::optional<BulkTransfer::Side> BulkTransfer::shared_side(Address start, AccessKind kind) const {
  const auto region = locate_range(warp_, lane_, {.kind = kind, .type = box_.type}, start,
                                   box_.rows * box_.pitch, box_.alignment);
  if (!region || bytes_.empty()) return std::nullopt;
  if (region->space != Space::kShared) warp_.stop(Stop::Cause::kTrap, lane_bit(lane_));
  if (box_.swizzle_span == kPieceBytes)
    return Side{*region, {{start - region->base, box_.bytes()}}, {0}};
  Side side{*region};
  for (uint64_t offset = 0; offset < box_.bytes(); offset += kPieceBytes) {
    side.runs.push_back({box_.in_shared(start, offset) - region->base, kPieceBytes});
    side.offsets.push_back(offset);
  }
  return side;
}

void BulkTransfer::read(const Side& side, Operation operation) {
  warp_.block.steps += kStepsPerSide + bytes_.size() / kBytesPerStep;
  announce_read(warp_, {warp_.place, lane_, engine_, AccessKind::kLoad, side.region, side.runs,
                        operation, box_.type});
  for (size_t i = 0; i < side.runs.size(); ++i) {
    const auto [from, size] = side.runs[i];
    std::copy_n(side.region.bytes + from, size, &bytes_[side.offsets[i]]);
    std::copy_n(side.region.states + from, size, &states_[side.offsets[i]]);
  }
}

void BulkTransfer::write(const Side& side, Operation operation, isa::AtomicFunction reduction) {
  warp_.block.steps += kStepsPerSide + bytes_.size() / (reduction != nullptr ? 2 : kBytesPerStep);
  warp_.changed_memory = true;
  warp_.grid.notify(&Observer::on_bulk_access,
                    BulkAccess{warp_.place, lane_, engine_, kind_of(reduction), side.region,
                               side.runs, operation, box_.type});
  const uint32_t width = ptx::size_of(box_.type);
  for (size_t i = 0; i < side.runs.size(); ++i) {
    const auto [to, size] = side.runs[i];
    if (reduction == nullptr) {
      std::copy_n(&bytes_[side.offsets[i]], size, side.region.bytes + to);
      std::copy_n(&states_[side.offsets[i]], size, side.region.states + to);
      continue;
    }
    for (uint64_t at = 0; at < size; at += width) {
      uint64_t old = 0;
      uint64_t value = 0;
      std::memcpy(&old, side.region.bytes + to + at, width);
      std::memcpy(&value, &bytes_[side.offsets[i] + at], width);
      value = reduction(old, value, 0);
      std::memcpy(side.region.bytes + to + at, &value, width);
      ByteState* states = side.region.states + to + at;
      if (is_defined(*states)) std::fill_n(states, width, states_[side.offsets[i] + at]);
    }
  }
}

void BulkTransfer::read_global(Operation operation) {
  for (size_t at = 0; box_.filler != 0 && at < bytes_.size(); at += sizeof box_.filler) {
    std::memcpy(&bytes_[at], &box_.filler, sizeof box_.filler);
  }
  const auto side = global_side(AccessKind::kLoad);
  if (!side) return;
  read(*side, operation);
  if (!box_.rounds_to_tf32) return;
  for (const Box::Stretch& stretch : box_.inside) {
    round_to_tf32(std::span(bytes_).subspan(stretch.offset, stretch.size));
  }
}

void BulkTransfer::read_shared(Address start, Operation operation) {
  shared_source_ = start;
  if (const auto side = shared_side(start, AccessKind::kLoad)) read(*side, operation);
}

void BulkTransfer::fill(std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, bytes_.begin());
}

// As with an ordinary store, a piece with no defined byte is reported. Less may be padding.
void BulkTransfer::settle_undefined(const Region& destination) {
  const bool host_sees_it =
      destination.allocation->bytes != destination.allocation->owned_bytes.data();
  const AccessStyle style{.traffic = Traffic::kBulk, .type = box_.type, .width = kPieceBytes};
  for (const Box::Stretch& stretch : box_.inside) {
    for (uint64_t at = stretch.offset; at < stretch.offset + stretch.size; at += kPieceBytes) {
      const std::span piece = std::span(states_).subspan(at, kPieceBytes);
      bool settled = host_sees_it;
      if (std::ranges::none_of(piece, is_defined)) {
        Lanes64 addresses{};
        addresses[lane_] = box_.in_shared(shared_source_, at);
        const Region source = locate(warp_, addresses[lane_], lane_);
        const Taint taint = taint_of_element(
            warp_, {warp_.place, style, source, addresses, lane_bit(lane_)}, 0, kPieceBytes);
        if (taint.origin.certain) warp_.use(taint, Use::kGlobalStore);
        settled |= taint.origin.certain;
      }
      for (ByteState& state : piece) {
        state = settled || is_defined(state) ? ByteState::kKernel : ByteState::kKernelUndefined;
      }
    }
  }
}

void BulkTransfer::write_global(Operation operation, isa::AtomicFunction reduction) {
  const auto side = global_side(kind_of(reduction));
  if (!side) return;
  settle_undefined(side->region);
  write(*side, operation, reduction);
}

void BulkTransfer::write_shared(Address start, Operation operation, isa::AtomicFunction reduction) {
  if (const auto side = shared_side(start, kind_of(reduction))) write(*side, operation, reduction);
}

}  // namespace warpschool::machine
