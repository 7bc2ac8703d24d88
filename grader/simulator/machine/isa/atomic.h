#pragma once

#include <cstdint>
#include <optional>

#include "simulator/ptx/module.h"

namespace warpschool::machine::isa {

/// The value to store, given the one in memory and the instruction's operands (`c` only for cas).
/// Bits above the type's size are ignored in the inputs and unspecified in the result.
using AtomicFunction = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

struct AtomicOperation {
  ptx::Type type = ptx::Type::b32;
  // Float additions treat subnormals and NaNs differently in the two spaces.
  AtomicFunction in_global = nullptr;
  AtomicFunction in_shared = nullptr;
};

/// The arithmetic of an atom, red or redux instruction; nothing if it is unknown.
std::optional<AtomicOperation> decode_atomic(const ptx::Instruction& instruction);

}  // namespace warpschool::machine::isa
