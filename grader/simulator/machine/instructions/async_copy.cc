#include "simulator/machine/instructions/async_copy.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/transfer.h"
#include "simulator/machine/word.h"

// A copy reads its source when it starts and writes its destination when it is waited for.
// Observers see a store at both moments, since the real one may happen at any time between them.
namespace warpschool::machine {
namespace {

// Beyond what shared memory holds. A GPU, too, would have delivered the oldest long before.
constexpr size_t kMaxPendingCopies = 512;

AccessStyle delivery_style(uint32_t width) {
  return {.kind = AccessKind::kStore, .traffic = Traffic::kImplied, .width = width};
}

void deliver(Warp& warp, PendingCopy& copy, LaneMask lanes) {
  const Site waiting_site = std::exchange(warp.place.site, copy.site);
  store_lanes(warp, delivery_style(copy.width), {lanes, copy.destinations}, copy.data,
              std::span(copy.taints).first(copy.width / kWordSize));
  warp.place.site = waiting_site;
  copy.lanes &= ~lanes;
  warp.bytes_in_flight -= lane_count(lanes & copy.reading) * copy.width;
}

// `choose(copy, its lanes)` says which of them are due.
template <typename Choice>
void deliver_where(Warp& warp, LaneMask lanes, Choice choose) {
  for (PendingCopy& copy : warp.copies) {
    const LaneMask due = choose(copy, copy.lanes & lanes);
    if (due != 0) deliver(warp, copy, due);
  }
  warp.block.steps += warp.copies.size();
  std::erase_if(warp.copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

void mark_in_flight(const MemoryAccess& part) {
  const Region& region = part.region;
  const uint32_t width = part.style.width;
  constexpr auto kState = static_cast<int>(OriginCodes::kInFlight);
  if (part.contiguous) {
    std::memset(region.states + (part.addresses[0] - region.base), kState,
                size_t{width} * kWarpSize);
    return;
  }
  for (const unsigned lane : EachBit(part.lanes)) {
    ByteState* const states = region.states + region.offset_of(part.addresses[lane], lane);
    for (uint32_t at = 0; at < width; at += kWordSize) std::memset(states + at, kState, kWordSize);
  }
}

class AsyncCopy final : public Behaviour {
 public:
  explicit AsyncCopy(Decoder& decoder)
      : destination_(decoder.address(decoder.operand(0), decoder.take_space())),
        source_(decoder.address(decoder.operand(1), decoder.take_space())),
        width_(decoder.operand(2).value) {
    if (width_ != 4 && width_ != 8 && width_ != 16) throw Undecodable{};
    decoder.take_cache_hints();
    if (decoder.operand_count() > (decoder.instruction().has("L2::cache_hint") ? 4 : 3)) {
      source_size_ = decoder.source(decoder.operand(3), ptx::Type::u32);
    }
  }

  void execute(Warp& warp, LaneMask lanes) const override {
    PendingCopy copy{warp.place.site, width_, 0, warp.commits};
    read_source(warp, lanes, copy);
    const Request request = request_for(warp, destination_, lanes);
    copy.destinations = request.addresses;
    const AccessStyle style = delivery_style(width_);
    Parts parts(warp, style, request, copy.data.data());
    while (const MemoryAccess* part = parts.next()) {
      copy.lanes |= part->lanes;
      mark_in_flight(*part);
    }
    if (warp.copies.size() >= kMaxPendingCopies) deliver_all_copies(warp, kAllLanes);
    if (copy.lanes != 0) warp.copies.push_back(copy);
    warp.bytes_in_flight += lane_count(copy.lanes & copy.reading) * width_;
  }

 private:
  uint32_t bytes_to_read(const Warp& warp, unsigned lane) const {
    if (!source_size_) return width_;
    const uint64_t value = warp.registers.get(*source_size_, lane);
    if (source_size_->storage == Storage::kMask) return value != 0 ? 0 : width_;
    return std::min<uint64_t>(value, width_);
  }

  bool all_read_whole(const Registers& registers, Slot size) const {
    if (size.storage != Storage::kLanes32) return false;
    uint32_t differences = 0;
    for (const uint32_t bytes : registers.narrow(size)) differences |= bytes ^ width_;
    return differences == 0;
  }

  // The bytes that are not read stay zero.
  void read_source(Warp& warp, LaneMask lanes, PendingCopy& copy) const {
    if (source_size_) warp.use(*source_size_, lanes, Use::kAddress);
    const bool is_whole = !source_size_ || all_read_whole(warp.registers, *source_size_);
    const auto unless_reading = [&](LaneMask some, uint32_t bytes) {
      return lanes_where(some, [&](unsigned lane) { return bytes_to_read(warp, lane) != bytes; });
    };
    Request request = request_for(warp, source_, is_whole ? lanes : unless_reading(lanes, 0));
    const LaneMask partial = is_whole ? 0 : unless_reading(request.lanes, width_);
    request.lanes &= ~partial;
    copy.reading = request.lanes;
    load_lanes(warp, {.traffic = Traffic::kAsyncCopy, .width = width_}, request, copy.data,
               std::span(copy.taints).first(width_ / kWordSize));
    for (const unsigned lane : EachBit(partial)) read_bytewise(warp, request, lane, copy);
  }

  void read_bytewise(Warp& warp, Request request, unsigned lane, PendingCopy& copy) const {
    request.lanes = lane_bit(lane);
    for (uint32_t at = 0; at < bytes_to_read(warp, lane); ++at, ++request.addresses[lane]) {
      LaneBytes byte;
      Taint ignored;
      load_lanes(warp, {.traffic = Traffic::kImplied, .width = 1}, request, byte, {&ignored, 1});
      copy.data[lane * width_ + at] = byte[lane];
      warp.block.steps += 4;
    }
  }

  AddressOperand destination_;
  AddressOperand source_;
  uint32_t width_;
  std::optional<Slot> source_size_;  // Or the predicate that says to read nothing.
};

void commit(Warp& warp, LaneMask lanes) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) warp.commits[lane] += has_lane(lanes, lane);
}

Decoded wait_for_groups(uint32_t groups_left) {
  const auto wait = [=](Warp& warp, LaneMask lanes) {
    deliver_where(warp, lanes, [&](const PendingCopy& copy, LaneMask pending) {
      return lanes_where(pending, [&](unsigned lane) {
        return warp.commits[lane] - copy.groups[lane] > groups_left;
      });
    });
  };
  return {behaviour_from(wait), 4};
}

}  // namespace

void deliver_all_copies(Warp& warp, LaneMask lanes) {
  deliver_where(warp, lanes, [](const PendingCopy&, LaneMask pending) { return pending; });
}

Decoded decode_async_copy(Decoder& decoder) {
  if (!decoder.take("async")) throw Undecodable{};
  if (decoder.take("bulk")) return decode_bulk_copy(decoder);
  if (decoder.take("mbarrier")) return decode_memory_barrier(decoder);
  if (decoder.take("commit_group")) return {behaviour_from(commit), 2};
  if (decoder.take("wait_group")) return wait_for_groups(decoder.operand(0).value);
  if (decoder.take("wait_all")) return {behaviour_from(deliver_all_copies), 4};
  return {std::make_unique<AsyncCopy>(decoder), 64};
}

}  // namespace warpschool::machine
