#pragma once

#include <vector>

#include "course/slots.h"

namespace warpschool::course {

struct Step {
  enum class Kind : uint8_t {
    kKept,     // The token is the slot's.
    kFilled,   // The token is the student's own, in an open slot.
    kStray,    // The token is in an open slot, but is a bracket with no partner there.
    kAdded,    // The token stands before the slot, and the starter does not have it.
    kRemoved,  // The slot's token is missing before the token.
  };

  Kind kind = Kind::kKept;
  size_t slot = 0;
  size_t token = 0;
};

// The fewest edits that turn the slots into the tokens, where an open slot takes any balanced run
// for nothing. Between equal explanations, it takes the one that leaves the guards alone.
std::vector<Step> align(const std::vector<Slot>& slots, const Code& code);

// Whether a token added just before `slot` would become part of a guard.
const Span* guard_around(const std::vector<Slot>& slots, size_t slot);

}  // namespace warpschool::course
