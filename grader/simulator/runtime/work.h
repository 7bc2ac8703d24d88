#pragma once

#include "results/phrase.h"
#include "simulator/machine/observer.h"
#include "simulator/runtime/guest.h"
#include "simulator/runtime/timeline.h"

namespace warpschool::runtime {

// A launch, a copy or a memset in a stream.
struct Work {
  Ticket ticket;
  Stack site{};          // Of the call that started it.
  results::Phrase name;  // "the kernel `add`"
};

// What some work does to a range of memory.
struct Touch {
  Range range;
  machine::AccessKind kind = machine::AccessKind::kLoad;

  bool writes() const { return kind != machine::AccessKind::kLoad; }
};

inline bool overlap(Range a, Range b) {
  return a.address < b.address + b.size && b.address < a.address + a.size;
}

}  // namespace warpschool::runtime
