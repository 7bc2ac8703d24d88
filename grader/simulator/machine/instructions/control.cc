#include <utility>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/families.h"

namespace warpschool::machine {
namespace {

// Lanes that go round a loop having polled memory and changed none let the others go first.
void branch(Warp& warp, LaneMask lanes, uint32_t target) {
  const bool loops = target < warp.pc;
  if (lanes != warp.running || loops) {
    Tally& tally = warp.grid.tally(warp.pc - 1, warp.place.site);
    if (lanes != warp.running) ++tally.divergences;
    if (loops) tally.last_looped = warp.grid.now(warp.block);
  }
  const bool spins = loops && warp.polled && !warp.changed_memory;
  if (loops) warp.polled = warp.changed_memory = false;
  if (spins) {
    const uint32_t next = std::exchange(warp.pc, target);
    warp.suspend(lanes, Path::State::kYielded);
    warp.pc = next;
  } else {
    warp.jump(lanes, target);
  }
}

}  // namespace

Decoded decode_branch(Decoder& decoder) {
  decoder.take("uni");
  const uint32_t target = decoder.label(decoder.operand(0));
  return {behaviour_from([=](Warp& warp, LaneMask lanes) { branch(warp, lanes, target); }), 1,
          Category::kBranch};
}

Decoded decode_indexed_branch(Decoder& decoder) {
  decoder.take("idx");
  decoder.take("uni");
  const Slot index = decoder.exact_source(decoder.operand(0), ptx::Type::u32);
  const std::vector<uint32_t> targets = decoder.branch_targets(decoder.operand(1));
  const auto choose = [=](Warp& warp, LaneMask lanes) {
    warp.use(index, lanes, Use::kBranch);
    const Lanes32& indices = warp.registers.narrow(index);
    while (lanes != 0) {
      const uint32_t chosen = indices[first_lane(lanes)];
      const LaneMask alike =
          lanes_where(lanes, [&](unsigned lane) { return indices[lane] == chosen; });
      if (chosen >= targets.size()) warp.stop(Stop::Cause::kTrap, alike);
      lanes &= ~alike;
      branch(warp, alike, targets[chosen]);
    }
  };
  return {behaviour_from(choose), 4, Category::kBranch};
}

Decoded decode_exit(Decoder& /*decoder*/) {
  return {behaviour_from([](Warp& warp, LaneMask lanes) { warp.exit(lanes); })};
}

Decoded decode_trap(Decoder& /*decoder*/) {
  return {behaviour_from([](Warp& warp, LaneMask lanes) { warp.stop(Stop::Cause::kTrap, lanes); })};
}

Decoded decode_sleep(Decoder& decoder) {
  const Slot nanoseconds = decoder.exact_source(decoder.operand(0), ptx::Type::u32);
  return {behaviour_from([=](Warp& warp, LaneMask lanes) {
    warp.grid.require_order();
    warp.grid.device.clock += warp.registers.narrow(nanoseconds)[first_lane(lanes)];
    warp.note_poll(Space::kLocal);
  })};
}

// A launch starts only when the one before it has ended.
Decoded decode_launch_dependency(Decoder& decoder) {
  decoder.take_one_of({"launch_dependents", "wait"});
  return decode_hint(decoder);
}

}  // namespace warpschool::machine
