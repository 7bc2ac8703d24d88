#include <algorithm>
#include <cstring>

#include "simulator/machine/claims.h"
#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/ordering.h"
#include "simulator/machine/instructions/vector_atomics.h"
#include "simulator/machine/isa/atomic.h"
#include "simulator/machine/transfer.h"

namespace warpschool::machine {
namespace {

class Atomic final : public Behaviour {
 public:
  Atomic(Decoder& decoder, isa::AtomicOperation operation)
      : operation_(operation),
        style_{AccessKind::kAtomic,
               decoder.take("cas") ? Strength::kCompareAndSwap : Strength::kAtomic,
               Traffic::kOrdinary, operation.type, ptx::size_of(operation.type)},
        release_(take_semantics(decoder).release),
        exchanges_(decoder.take("exch")),
        may_poll_(decoder.instruction().opcode == "atom" && !decoder.take_one_of({"min", "max"})) {
    decoder.take_one_of({"add", "and", "or", "xor", "inc", "dec", "min", "max"});
    decoder.take("noftz");
    if (style_.width > sizeof(uint64_t)) throw Undecodable{};
    size_t next = 0;
    const bool has_result = decoder.instruction().opcode == "atom";
    style_.drops_result = style_.strength == Strength::kAtomic &&
                          (!has_result || decoder.is_dropped(decoder.operand(0)));
    if (has_result) result_ = decoder.destination(decoder.operand(next++));
    address_ = decoder.address(decoder.operand(next++), decoder.take_space());
    first_ = decoder.source(decoder.operand(next++), operation.type);
    second_ = decoder.instruction().has("cas")
                  ? decoder.source(decoder.operand(next), operation.type)
                  : first_;
  }

  void execute(Warp& warp, LaneMask lanes) const override {
    if (release_) warp.grid.notify(&Observer::on_fence, warp.place, lanes, *release_);
    warp.use(first_, lanes, Use::kAtomic);
    if (second_.taint != first_.taint) warp.use(second_, lanes, Use::kAtomic);

    Lanes64 found{};
    Taint taint;
    const Request request = request_for(warp, address_, lanes);
    Parts parts(warp, style_, request);
    while (const MemoryAccess* part = parts.next()) {
      const Taint old = taint_of_element(warp, *part, 0, style_.width);
      if (old.lanes != 0 && exchanges_) taint = old;
      if (old.lanes != 0 && !exchanges_) warp.use(old, Use::kAtomic);
      // A thread that does not look at what it found cannot be waiting for anything.
      warp.changed_memory |= style_.drops_result;
      if (Claimant* claimant = warp.grid.claimant; claimant && claimant->defers(*part)) {
        defer(warp, *part, *claimant);
      } else {
        apply(warp, *part, found);
      }
    }
    if (result_) {
      warp.registers.set(*result_, lanes, found);
      warp.registers.set_taint(*result_, lanes, taint);
    }
  }

 private:
  void defer(const Warp& warp, const MemoryAccess& part, Claimant& claimant) const {
    for (const unsigned lane : EachBit(part.lanes)) {
      claimant.defer({part.region.allocation, operation_.in_global,
                      warp.registers.get(first_, lane), part.addresses[lane] - part.region.base,
                      style_.width});
    }
  }

  void apply(Warp& warp, const MemoryAccess& part, Lanes64& found) const {
    const Region& region = part.region;
    const auto function =
        region.space == Space::kShared ? operation_.in_shared : operation_.in_global;
    const uint64_t bits = ~uint64_t{0} >> (64 - 8 * style_.width);
    for (const unsigned lane : EachBit(part.lanes)) {
      const uint64_t offset = region.offset_of(part.addresses[lane], lane);
      std::memcpy(&found[lane], region.bytes + offset, style_.width);
      const uint64_t next = function(found[lane], warp.registers.get(first_, lane),
                                     warp.registers.get(second_, lane));
      std::memcpy(region.bytes + offset, &next, style_.width);
      std::fill_n(region.states + offset, style_.width, ByteState::kKernel);
      if ((next & bits) != found[lane]) {
        warp.changed_memory = true;
      } else if (may_poll_ && !style_.drops_result) {
        warp.note_poll(region.space);
      }
    }
  }

  isa::AtomicOperation operation_;
  AccessStyle style_;
  std::optional<Scope> release_;
  bool exchanges_;
  bool may_poll_;  // When it leaves memory as it was.
  std::optional<Slot> result_;
  AddressOperand address_;
  Slot first_;
  Slot second_;
};

// Only shared memory is held to these. A tensor map is read afresh by each copy, and no
// memory has two virtual addresses.
Decoded decode_proxy_fence(Decoder& decoder, bool acquires) {
  if (decoder.take_one_of({"tensormap::generic", "alias"})) return decode_hint(decoder);
  if (!decoder.take_one_of({"async", "async::generic"})) throw Undecodable{};
  if (decoder.take_space() == Space::kGlobal) return decode_hint(decoder);
  const auto fence = [=](Warp& warp, LaneMask lanes) {
    if (acquires) warp.grid.notify(&Observer::on_fence, warp.place, lanes, Scope::kBlock);
    warp.grid.notify(&Observer::on_proxy_fence, warp.place, lanes);
  };
  return {behaviour_from(fence), 16};
}

}  // namespace

Decoded decode_atomic(Decoder& decoder) {
  if (decoder.take("async")) return decode_remote_store(decoder);
  const auto operation = isa::decode_atomic(decoder.instruction());
  if (!operation) throw Undecodable{};
  if (decoder.take_one_of({"v2", "v4", "v8"})) return decode_vector_atomic(decoder, *operation);
  return {std::make_unique<Atomic>(decoder, *operation), 32};
}

Decoded decode_fence(Decoder& decoder) {
  const bool acquires = decoder.take_one_of({"acquire", "sc", "acq_rel", "release"}) == 0U;
  decoder.take_one_of({"sync_restrict::shared::cta", "sync_restrict::shared::cluster"});
  const Scope named = take_scope(decoder);
  if (decoder.take("proxy")) return decode_proxy_fence(decoder, acquires);
  const Scope scope = decoder.take("mbarrier_init") ? Scope::kBarrierInit : named;
  const auto fence = [=](Warp& warp, LaneMask lanes) {
    warp.grid.notify(&Observer::on_fence, warp.place, lanes, scope);
  };
  return {behaviour_from(fence), 8};
}

}  // namespace warpschool::machine
