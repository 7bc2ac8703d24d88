#pragma once

#include "simulator/machine/decoder.h"
#include "simulator/machine/isa/atomic.h"

namespace warpschool::machine {

// Hopper's atom and red with .v2, .v4 or .v8: one access, in which each element is atomic.
Decoded decode_vector_atomic(Decoder& decoder, isa::AtomicOperation operation);

}  // namespace warpschool::machine
