#include "simulator/machine/observer.h"

namespace warpschool::machine {

void Observer::on_load_series(const MemoryAccess& first, const Series& series) {
  Place place = first.place;
  Lanes64 addresses;
  MemoryAccess load{place, first.style, first.region, addresses, first.lanes};
  load.contiguous = first.contiguous;
  load.request = first.request;
  load.shape = first.shape;
  for (const Repeat& repeat : series.repeats) {
    place.instruction = repeat.instruction;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      addresses[lane] = first.addresses[lane] + repeat.distance;
    load.lowest = first.lowest + repeat.distance;
    on_access(load);
    ++load.request;
  }
}

}  // namespace warpschool::machine
