#pragma once

#include <vector>

#include "simulator/runtime/in_flight.h"
#include "simulator/runtime/journal.h"

namespace warpschool::runtime {

// Finds work in two streams that uses the same bytes, with nothing to say which comes first.
class StreamRaces {
 public:
  StreamRaces(const Timeline& timeline, Journal& journal)
      : timeline_(timeline), journal_(journal) {}

  // `work` must be the last that was enqueued.
  void add(const machine::Allocation& buffer, Touch touch, const Work& work);
  // Before an address can be used again.
  void forget(Range range);

 private:
  void report(const machine::Allocation& buffer, const Hazard& earlier, const Hazard& later);

  const Timeline& timeline_;
  Journal& journal_;
  std::vector<Hazard> pending_;
};

}  // namespace warpschool::runtime
