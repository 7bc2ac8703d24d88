#include "simulator/runtime/footprint.h"

#include "testing/catch.h"

namespace warpschool::runtime {
namespace {

TEST_CASE("twins of a footprint share its bitmaps, and those of a lost attempt leave nothing") {
  machine::DeviceMemory memory;
  const Address base = memory.allocate(4096).value();
  const machine::Region region{.base = base, .allocation = memory.find(base)};
  const auto store = [&](machine::Observer& observer, uint64_t offset) {
    const machine::Lanes64 addresses{base + offset};
    observer.on_access({machine::Place(),
                        machine::AccessStyle{.kind = machine::AccessKind::kStore, .width = 4},
                        region, addresses, 1});
  };
  const auto runs_of = [&](const machine::Observer& observer) {
    std::vector<Range> runs;
    static_cast<const Footprint&>(observer).for_each_run(memory, [&](auto&, auto, Range run) {
      runs.push_back({run.address - base, run.size});
      return true;
    });
    return runs;
  };

  Footprint model(true);
  store(*model.twin(), 100);
  const auto first = model.twin();
  const auto second = model.twin();
  store(*first, 0);
  store(*first, 200);
  store(*second, 4);
  CHECK(runs_of(*first) == std::vector<Range>{{0, 8}, {200, 4}});

  store(*second, 400);
  first->absorb(*second);
  model.absorb(*first);
  CHECK(runs_of(model) == std::vector<Range>{{0, 8}, {200, 4}, {400, 4}});
}

}  // namespace
}  // namespace warpschool::runtime
