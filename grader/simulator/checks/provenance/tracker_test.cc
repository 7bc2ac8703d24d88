#include "simulator/checks/provenance/tracker.h"

#include <fmt/format.h>

#include <set>

#include "simulator/checks/checked_device.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/shell.h"

namespace warpschool::provenance {
namespace {

using Indices = std::set<uint64_t>;

class Rig {
 public:
  explicit Rig(const std::string& flags) {
    const fs::path file = testing::source_dir() / "grader/simulator/checks/kernels/provenance.cu";
    const support::ScratchFolder scratch;
    const auto compiled =
        testing::run_shell(fmt::format("nvcc -std=c++17 -w -arch=compute_80 -ptx {} {} -o out.ptx",
                                       flags, support::shell_word(file.string())),
                           scratch.path());
    INFO(compiled.err);
    REQUIRE(compiled.exit_code == 0);
    module_ = device_.load_module(support::read_file(scratch.path() / "out.ptx"),
                                  {{"provenance.cu", "provenance.cu"}});
    device_.set_observer(&tracker);
  }

  // The elements of `in` that out[5] comes from after these launches.
  Indices sources(const std::vector<std::string>& kernels,
                  const machine::BufferLabel& label = {"in", "float", 4}) {
    machine::DeviceMemory& memory = device_.memory();
    const std::array pointers = {memory.allocate(2048, label).value(),
                                 memory.allocate(128, {"out", "float", 4}).value()};
    memory.fill(pointers[0], std::byte{0x3c}, 2048);
    tracker.clear();
    for (const std::string& kernel : kernels) {
      device_.launch({device_.find_kernel(module_, kernel),
                      {1, 1, 1},
                      {32, 1, 1},
                      0,
                      std::as_bytes(std::span(pointers))});
    }
    CHECK(device_.take_findings().empty());
    std::array<std::byte, 4> bytes{};
    memory.read(pointers[1] + 20, bytes);
    store = tracker.last_store(pointers[1] + 20, bytes);
    REQUIRE(store != nullptr);
    Indices indices;
    const Record& record = tracker.record();
    for (const ValueId id : record.ancestry({&store->value, 1})) {
      const Value& value = record.values[id];
      CHECK(value.operation != Operation::kUnknown);
      if (value.operation == Operation::kInput)
        indices.insert((record.loads[value.load].address - pointers[0]) / label.element_size);
    }
    return indices;
  }

  Tracker tracker;
  const Store* store = nullptr;

 private:
  checks::CheckedDevice device_;
  machine::ModuleId module_{};
};

TEST_CASE("a value is followed to its inputs, whichever way it went") {
  Rig rig(GENERATE("-lineinfo", "-G"));
  CHECK(rig.sources({"through_shared"}) == Indices{26});
  CHECK(rig.store->line == Line{8});
  CHECK(rig.store->by.thread.value == machine::Dim3{5, 0, 0});
  CHECK(rig.tracker.record().values[rig.store->value].line == Line{6});
  CHECK(rig.tracker.record().loads.size() == 32);

  CHECK(rig.sources({"through_local_and_a_call"}) == Indices{165, 300});
  CHECK(rig.sources({"through_shuffles"}) == Indices{1, 3, 5, 7});
  CHECK_FALSE(rig.tracker.record().values[rig.store->value].has_filler);
  CHECK(rig.sources({"through_atomics"}) == Indices{0, 1, 8, 9, 16, 17, 24, 25});
  CHECK(rig.store->is_atomic);
  CHECK(rig.sources({"through_async_copy"}) == Indices{5});
  CHECK(rig.sources({"through_shared", "add_neighbour"}) == Indices{27, 100});
  CHECK(rig.tracker.record().stores[rig.store->previous].line == Line{8});

  // The last slot of lane 5 is row 9, column 3.
  Indices factors;
  for (uint64_t depth = 0; depth < 16; ++depth)
    factors.insert({9 * uint64_t{16} + depth, 256 + depth * 8 + 3});
  CHECK(rig.sources({"through_mma"}, {"in", "half", 2}) == factors);
}

}  // namespace
}  // namespace warpschool::provenance
