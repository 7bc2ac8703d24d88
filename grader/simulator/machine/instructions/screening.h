#pragma once

#include "simulator/machine/decoder.h"

namespace warpschool::machine {

// Whether the load is only a look that may save an atomic on the same address, so that a stale
// value does no harm: `if (x > *top) atomicMax(top, x)`, `if (*n > 0 && atomicSub(n, 1) > 0)`.
bool screens_an_atomic(const Decoder& decoder);

// Whether the instruction's result is compared, or leaves its function and so may be.
bool may_decide(const Program& program, const Instruction& instruction);

}  // namespace warpschool::machine
