#include "simulator/machine/instructions/calls.h"

#include <algorithm>
#include <ranges>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/builtins.h"
#include "simulator/machine/instructions/families.h"

// Each function has one set of registers in a warp, and each lane its own column of them. So lanes
// run a function together whatever their depth, and only recursion has to set registers aside.
namespace warpschool::machine {
namespace {

using ptx::Operand;

constexpr uint16_t kCallSteps = 48;

uint32_t push_segment(Warp& warp, unsigned lane, uint64_t size) {
  const auto address = warp.local.push(lane, size);
  if (!address) warp.stop(Stop::Cause::kStackOverflow, lane_bit(lane));
  return *address;
}

void push_frame(Warp& warp, unsigned lane, CallFrame frame) {
  const Routine& routine = warp.grid.program.routines[frame.routine];
  CallStack& stack = warp.stacks[lane];
  frame.saved_registers =
      std::ranges::any_of(std::views::reverse(stack.frames),
                          [&](const CallFrame& outer) { return outer.routine == frame.routine; });
  if (frame.saved_registers) {
    if (warp.grid.is_followed) warp.grid.notify(&Observer::on_untold_move);
    for (const Slot slot : routine.registers)
      stack.saved.push_back(warp.registers.save(slot, lane));
    warp.block.steps += routine.registers.size() / 4;
  }
  frame.first_plot = warp.local.depth(lane);
  stack.frames.push_back(frame);

  const uint32_t address = push_segment(warp, lane, routine.argument_bytes);
  for (const uint32_t size : routine.local_sizes) push_segment(warp, lane, size);
  for (const FrameRegister& pointer : routine.frame_registers) {
    warp.registers.set(pointer.slot, lane, address + pointer.distance);
  }
}

void copy_arguments(Warp& warp, unsigned lane, uint32_t to_plot, std::span<const ArgumentSpan> to,
                    uint32_t from_plot, std::span<const ArgumentSpan> from) {
  for (size_t i = 0; i < std::min(to.size(), from.size()); ++i) {
    warp.local.copy(lane, to_plot, to[i], from_plot, from[i]);
    if (!warp.grid.is_followed) continue;
    warp.grid.notify(&Observer::on_local_copy, warp.place, lane,
                     kLocalWindow + plot_start(to_plot) + to[i].offset,
                     kLocalWindow + plot_start(from_plot) + from[i].offset,
                     std::min(to[i].size, from[i].size));
  }
}

// Returns where the lane goes on.
uint32_t pop_frame(Warp& warp, unsigned lane) {
  CallStack& stack = warp.stacks[lane];
  const CallFrame frame = stack.frames.back();
  const Routine& routine = warp.grid.program.routines[frame.routine];
  stack.frames.pop_back();
  copy_arguments(warp, lane, stack.frames.back().first_plot, *frame.results, frame.first_plot,
                 routine.results);
  warp.local.pop_to(lane, frame.first_plot);
  warp.call_sites[lane] = frame.outer_site;
  if (frame.saved_registers) {
    for (const Slot slot : std::views::reverse(routine.registers)) {
      warp.registers.restore(slot, lane, stack.saved.back());
      stack.saved.pop_back();
    }
  }
  return frame.return_pc;
}

void jump_each(Warp& warp, LaneMask lanes, const Lanes32& targets) {
  while (lanes != 0) {
    const uint32_t target = targets[first_lane(lanes)];
    const LaneMask alike =
        lanes_where(lanes, [&](unsigned lane) { return targets[lane] == target; });
    lanes &= ~alike;
    warp.jump(alike, target);
  }
}

class Call final : public Behaviour {
 public:
  Call(Slot pointer, CallOperands operands) : pointer_(pointer), operands_(std::move(operands)) {}

  void execute(Warp& warp, LaneMask lanes) const override {
    warp.use(pointer_, lanes, Use::kBranch);
    const Program& program = warp.grid.program;
    Lanes32 entries{};
    for (const unsigned lane : EachBit(lanes)) {
      const auto found = program.routine_at.find(warp.registers.get(pointer_, lane));
      if (found == program.routine_at.end()) warp.stop(Stop::Cause::kBadCall, lane_bit(lane));
      enter(warp, lane, found->second);
      entries[lane] = program.routines[found->second].entry;
    }
    jump_each(warp, lanes, entries);
  }

 private:
  void enter(Warp& warp, unsigned lane, uint32_t routine) const {
    const auto& frames = warp.stacks[lane].frames;
    const uint32_t caller_plot = frames.back().first_plot;
    push_frame(warp, lane,
               {.routine = routine,
                .return_pc = warp.pc,
                .outer_site = warp.call_sites[lane],
                .results = &operands_.results});
    copy_arguments(warp, lane, frames.back().first_plot,
                   warp.grid.program.routines[routine].parameters, caller_plot,
                   operands_.arguments);
    if (warp.place.instruction->site != kNoSite) warp.call_sites[lane] = warp.place.site;
  }

  Slot pointer_;
  CallOperands operands_;
};

void restore_stack(Warp& warp, unsigned lane, uint64_t depth) {
  const CallFrame& frame = warp.stacks[lane].frames.back();
  const uint64_t lowest =
      frame.first_plot + 1 + warp.grid.program.routines[frame.routine].local_sizes.size();
  warp.local.pop_to(lane, std::clamp<uint64_t>(depth, lowest, kMaxPlots));
}

}  // namespace

void enter_kernel(Warp& warp) {
  if (!warp.grid.program.routines.front().needs_frame) return;
  warp.local.clear();
  warp.block.steps += kCallSteps;
  for (const unsigned lane : EachBit(warp.present)) {
    warp.stacks[lane].frames.clear();
    warp.stacks[lane].saved.clear();
    push_frame(warp, lane, {});
  }
}

Decoded decode_call(Decoder& decoder) {
  decoder.take("uni");
  decoder.need_frame();
  CallOperands operands;
  size_t next = 0;
  if (decoder.operand(0).kind == Operand::Kind::kList) {
    operands.results = decoder.arguments(decoder.operand(next++));
  }
  const Operand& callee = decoder.operand(next++);
  if (next < decoder.operand_count() && decoder.operand(next).kind == Operand::Kind::kList) {
    operands.arguments = decoder.arguments(decoder.operand(next));
  }
  if (callee.kind == Operand::Kind::kSymbol && callee.symbol.kind == ptx::Symbol::Kind::kFunction) {
    const ptx::Function& function = decoder.module().code().functions[callee.symbol.index];
    if (!function.is_defined) return decode_builtin(function.name, std::move(operands));
  }
  return {std::make_unique<Call>(decoder.source(callee, Storage::kLanes64), std::move(operands)),
          kCallSteps};
}

Decoded decode_return(Decoder& decoder) {
  decoder.take("uni");
  if (decoder.in_kernel()) return decode_exit(decoder);
  const auto leave = [](Warp& warp, LaneMask lanes) {
    Lanes32 targets{};
    for (const unsigned lane : EachBit(lanes)) targets[lane] = pop_frame(warp, lane);
    jump_each(warp, lanes, targets);
  };
  return {behaviour_from(leave), kCallSteps / 2};
}

Decoded decode_stack_operation(Decoder& decoder) {
  decoder.need_frame();
  const auto for_each_lane = [](auto action) -> Decoded {
    return {behaviour_from([=](Warp& warp, LaneMask lanes) {
              for (const unsigned lane : EachBit(lanes)) action(warp, lane);
            }),
            kCallSteps};
  };
  const Slot pointer = decoder.destination(decoder.operand(0));
  if (decoder.instruction().opcode == "stacksave") {
    return for_each_lane([=](Warp& warp, unsigned lane) {
      warp.registers.set(pointer, lane, warp.local.depth(lane));
    });
  }
  if (decoder.instruction().opcode == "stackrestore") {
    return for_each_lane([=](Warp& warp, unsigned lane) {
      restore_stack(warp, lane, warp.registers.get(pointer, lane));
    });
  }
  decoder.take("local");
  const Slot size = decoder.source(decoder.operand(1), decoder.type());
  return for_each_lane([=](Warp& warp, unsigned lane) {
    warp.registers.set(pointer, lane, push_segment(warp, lane, warp.registers.get(size, lane)));
  });
}

}  // namespace warpschool::machine
