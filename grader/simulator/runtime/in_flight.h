#pragma once

#include <optional>
#include <vector>

#include "simulator/machine/device_memory.h"
#include "simulator/runtime/work.h"

namespace warpschool::runtime {

// Memory that work in a stream uses, and that the host has not waited for.
struct Hazard {
  Touch touch;
  Work work;

  bool repeats(const Touch& other, StreamId stream) const {
    return touch.range == other.range && touch.kind == other.kind && work.ticket.stream == stream;
  }
};

// Makes the child fault where it would race with a GPU on pinned or managed memory. Only pages in
// which every byte of the buffer is in use are closed, so no correct program ever faults.
class InFlight {
 public:
  InFlight(Guest& guest, const Timeline& timeline) : guest_(guest), timeline_(timeline) {}

  void close(const machine::Allocation& buffer, Touch touch, const Work& work);
  void open_finished();
  // While a callback runs, the memory of the work before it is open.
  void lend(const Timeline::Clock& moment);
  void take_back();
  // Opens the pages of the hazard at this address, if there is one.
  std::optional<Hazard> take(Address address);

 private:
  void open_if(const std::function<bool(const Hazard&)>& is_over);
  bool is_lent(const Hazard& hazard) const {
    return Timeline::is_within(hazard.work.ticket, lent_);
  }
  // Gives the pages the protection that the hazards in them call for.
  void protect(Range pages);

  Guest& guest_;
  const Timeline& timeline_;
  std::vector<Hazard> hazards_;  // Their ranges are whole pages.
  Timeline::Clock lent_;
};

}  // namespace warpschool::runtime
