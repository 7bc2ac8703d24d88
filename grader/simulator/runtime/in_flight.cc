#include "simulator/runtime/in_flight.h"

#include <sys/mman.h>

#include <algorithm>

#include "simulator/runtime/shared_memory.h"

namespace warpschool::runtime {
namespace {

constexpr size_t kMaxHazards = 256;

Range between(Address start, Address end) { return {start, std::max(start, end) - start}; }

Range whole_pages(const machine::Allocation& buffer, Range range) {
  const Address end = range.address + range.size;
  return between(
      range.address == buffer.base ? page_floor(range.address) : page_ceiling(range.address),
      end == buffer.base + buffer.size ? page_ceiling(end) : page_floor(end));
}

Range intersection(Range a, Range b) {
  return between(std::max(a.address, b.address), std::min(a.address + a.size, b.address + b.size));
}

}  // namespace

void InFlight::close(const machine::Allocation& buffer, Touch touch, const Work& work) {
  touch.range = whole_pages(buffer, touch.range);
  if (touch.range.size == 0) return;
  const auto repeated = std::ranges::find_if(
      hazards_, [&](const Hazard& old) { return old.repeats(touch, work.ticket.stream); });
  if (repeated != hazards_.end()) {
    repeated->work = work;
  } else if (hazards_.size() < kMaxHazards) {
    hazards_.push_back({touch, work});
    protect(touch.range);
  }
}

void InFlight::open_finished() {
  open_if([&](const Hazard& hazard) { return timeline_.is_finished(hazard.work.ticket); });
}

void InFlight::lend(const Timeline::Clock& moment) {
  lent_ = moment;
  for (const Hazard& hazard : hazards_) {
    if (!is_lent(hazard)) continue;
    guest_.protect(hazard.touch.range, PROT_READ | PROT_WRITE);
    protect(hazard.touch.range);
  }
}

void InFlight::take_back() {
  lent_.clear();
  protect({0, UINT64_MAX});
}

std::optional<Hazard> InFlight::take(Address address) {
  std::optional<Hazard> found;
  open_if([&](const Hazard& hazard) {
    if (is_lent(hazard) || !overlap(hazard.touch.range, {address, 1})) return false;
    if (!found || hazard.touch.writes()) found = hazard;
    return true;
  });
  return found;
}

void InFlight::open_if(const std::function<bool(const Hazard&)>& is_over) {
  std::vector<Range> opened;
  std::erase_if(hazards_, [&](const Hazard& hazard) {
    if (!is_over(hazard)) return false;
    opened.push_back(hazard.touch.range);
    return true;
  });
  for (const Range pages : opened) {
    guest_.protect(pages, PROT_READ | PROT_WRITE);
    protect(pages);
  }
}

void InFlight::protect(Range pages) {
  for (const bool writes : {false, true}) {
    for (const Hazard& hazard : hazards_) {
      if (hazard.touch.writes() != writes || is_lent(hazard) || !overlap(hazard.touch.range, pages))
        continue;
      guest_.protect(intersection(hazard.touch.range, pages), writes ? PROT_NONE : PROT_READ);
    }
  }
}

}  // namespace warpschool::runtime
