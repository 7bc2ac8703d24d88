#pragma once

#include "simulator/checks/buffer.h"
#include "simulator/checks/racing_loads.h"
#include "simulator/checks/thread_set.h"

namespace warpschool::checks {

// Two accesses to the same bytes, one of them a write, that nothing orders.
struct Race {
  struct Side {
    machine::AccessKind kind = machine::AccessKind::kLoad;
    machine::Site site = machine::kNoSite;
    uint64_t block = 0;
    unsigned thread = 0;
    machine::Engine engine = machine::Engine::kThread;
  };
  enum class Sort : uint8_t {
    kUnordered,
    kSameValue,   // Every thread involved writes what is there already.
    kUnfenced,    // Ordered for threads, but with no proxy fence for the bulk access that follows.
    kUnpromised,  // A cp.async and a wgmma of one warpgroup: a GPU orders them, but PTX does not.
  };

  Side earlier;  // In the simulator's order, which is one of many.
  Side later;
  Sort sort = Sort::kUnordered;
  bool is_volatile = false;
  bool in_shared = false;
  Buffer buffer;
  int64_t index = 0;
  // In Triton: a program loads a scalar, as all its threads do, and its first thread overwrites it.
  bool is_scalar_update = false;
  ThreadSet threads;  // On the later side.
  // One line both reads an element and has two threads write it.
  bool lost_update = false;
  // Where the later side learnt, from an atomic or a flag, that the earlier one had gone on.
  machine::Site flag = machine::kNoSite;
  RacingLoads loads;
};

// What it does: "load", "bulk copy".
Phrase phrase_of(const Race::Side& side);

// Takes in one more pair of accesses. In Triton, one between programs is the one to tell of.
void add_tritons_pair(Race& race, const Race::Side& earlier, const machine::MemoryAccess& later,
                      unsigned lane);

Finding explain(const machine::LaunchContext& launch, const Race& race);

}  // namespace warpschool::checks
