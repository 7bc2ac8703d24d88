#pragma once

#include "simulator/machine/isa/decoder.h"

// Hopper's DPX instructions: add, min and max on pairs of 16-bit integers, and .relu on integers.
namespace warpschool::machine::isa {

// Their pairs are no ptx::Types, so they belong to no other family.
bool is_packed_integer(const ptx::Instruction& instruction);
void decode_packed_integer(Decoder& decoder);

}  // namespace warpschool::machine::isa
