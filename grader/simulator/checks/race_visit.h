#pragma once

#include "simulator/checks/race_check.h"

// One access, as the parts of the race check hand it to each other.
namespace warpschool::checks {

struct RaceCheck::Visit {
  const machine::MemoryAccess& access;
  Shadow& shadow;
  machine::Address origin;  // Of the shadow's first word.
  Stamp horizon;            // Everything older is ordered before this access.
  Mark mark;                // Of the warp's first thread, and no bytes.
};

// Calls `action(index of the word, mark)`.
template <typename Action>
void RaceCheck::for_each_word(const Visit& visit, machine::LaneMask lanes, Action action) {
  const machine::MemoryAccess& access = visit.access;
  for_each_mark(
      lanes, access.style.width, visit.mark,
      [&addresses = access.addresses, origin = visit.origin](unsigned lane) {
        return addresses[lane] - origin;
      },
      action);
}

}  // namespace warpschool::checks
