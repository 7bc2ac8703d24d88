#pragma once

#include "simulator/machine/grid.h"

// The slow way to run an instruction, for observers that follow values.
namespace warpschool::machine {

// Runs `action`, which is the instruction at the warp's place, between on_step and on_step_end.
template <typename Action>
void follow(Warp& warp, LaneMask lanes, Action action) {
  const Program& program = warp.grid.program;
  const Step step{warp.place, warp.running, lanes,
                  program.operands[warp.place.instruction - program.instructions.data()],
                  warp.registers};
  warp.grid.notify(&Observer::on_step, step);
  action();
  warp.grid.notify(&Observer::on_step_end, step);
}

// Here `lanes` may be none.
void execute_followed(Warp& warp, LaneMask lanes);

}  // namespace warpschool::machine
