#pragma once

#include "simulator/machine/isa/float_format.h"

// Hopper's 8-bit floats. e4m3 has no infinity, and one NaN of each sign.
namespace warpschool::machine::isa {

enum class Float8 : u8 { kE4m3, kE5m2 };

/// Exact. Bits above the lowest eight are ignored.
u16 float8_to_half(Float8 type, u32 bits);

/// Rounds to the nearest, and stops at the largest finite number.
u8 to_float8(Float8 type, double value);

}  // namespace warpschool::machine::isa
