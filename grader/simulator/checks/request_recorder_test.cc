#include "simulator/checks/request_recorder.h"

#include <fmt/format.h>

#include "simulator/checks/checked_device.h"
#include "testing/catch.h"

namespace warpschool::checks {
namespace {

using results::Counter;
using Lines = std::vector<std::string>;

// Nine blocks of one warp. %own points to the thread's element of a buffer of `floats`, which
// starts with `pointers` to buffers of one float.
results::RecordedLaunch run(const std::string& body, size_t floats = 288,
                            std::vector<results::Dim3> wanted = {}, size_t pointers = 0) {
  CheckedDevice device;
  RequestRecorder recorder(std::move(wanted));
  device.set_observer(&recorder);
  const machine::Address buffer = device.memory().allocate(floats * sizeof(float)).value();
  std::vector<machine::Address> contents(floats / 2 + 1);
  for (size_t i = 0; i < pointers; ++i) contents[i] = device.memory().allocate(4).value();
  device.memory().write(buffer, std::as_bytes(std::span(contents)).first(floats * sizeof(float)));
  const machine::ModuleId module = device.load_module(R"(.version 8.0
.target sm_80
.address_size 64
.file 1 "kernel.cu"
.visible .entry k(.param .u64 buffer) {
  .reg .pred %p;
  .reg .b32 %t, %b, %i, %x;
  .reg .b64 %own;
  .loc 1 1 0
  ld.param.u64 %own, [buffer]; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mad.lo.u32 %i, %b, 32, %t;
  mad.wide.u32 %own, %i, 4, %own;
  .loc 1 2 0
)" + body + "\n}\n");
  machine::LaunchRequest request{.record_accesses = true};
  request.kernel = device.find_kernel(module, "k");
  request.grid = {9, 1, 1};
  request.block = {32, 1, 1};
  request.parameters = std::as_bytes(std::span(&buffer, 1));
  const results::Launch counted = device.launch(request).launch;
  device.launch(request);
  REQUIRE(recorder.launches().size() == 1);  // The second has nothing new.
  recorder.launches()[0].launch = counted;
  return recorder.launches()[0];
}

std::vector<uint32_t> blocks_of(const results::RecordedLaunch& launch) {
  std::vector<uint32_t> blocks;
  blocks.reserve(launch.blocks.size());
  for (const results::RecordedBlock& block : launch.blocks) blocks.push_back(block.index.x);
  return blocks;
}

}  // namespace

TEST_CASE("a long loop leaves room in the record for its end and for later lines") {
  const results::RecordedLaunch launch = run(R"(mov.u32 %i, 0;
    again: setp.ne.u32 %p, %t, 7; setp.eq.or.u32 %p, %i, 50, %p;
    @%p ld.global.u32 %x, [%own]; add.u32 %i, %i, 1; setp.lt.u32 %p, %i, 100; @%p bra again;
    .loc 1 3 0
    red.global.add.u32 [%own], 1;)");
  Lines late;
  for (const results::RecordedRequest& request : launch.blocks.at(0).requests) {
    const results::LineAccess& access = launch.accesses.at(request.access);
    if (access.line == 2 && request.turn < 15) continue;
    late.push_back(fmt::format("{} {} of {}", access.kind, request.turn, request.turns));
  }
  // Lane 7 takes part only in turn 50.
  CHECK(late == Lines{"load 15 of 100", "load 50 of 100", "load 99 of 100", "atomic 0 of 1"});
  CHECK(blocks_of(launch) == std::vector<uint32_t>{0, 8});
}

TEST_CASE("the record has the first block that reaches a line, goes wrong, or is asked for") {
  using Blocks = std::vector<uint32_t>;
  const std::string load = "ld.global.u32 %x, [%own]; setp.ge.u32 %p, %b, 3;";
  CHECK(blocks_of(run(load + "@%p st.global.u32 [%own], %x;")) == Blocks{0, 3, 8});
  CHECK(blocks_of(run(load, 170)) == Blocks{0, 5, 8});
  CHECK(blocks_of(run(load, 288, {{6, 0, 0}})) == Blocks{0, 6, 8});
  const results::RecordedRequest astride = run(load, 170).blocks.at(1).requests.at(0);
  CHECK(astride.active == machine::kAllLanes);
  CHECK(astride.faulted == machine::kAllLanes << 10);
  CHECK(astride.cost == 4);
}

TEST_CASE("a buffer for each thread does not make the record grow, or crowd out a fault") {
  // The last thread writes past the end of its own.
  const results::RecordedLaunch launch = run(R"(mad.wide.u32 %own, %i, 4, %own;
    ld.global.u64 %own, [%own]; setp.eq.u32 %p, %i, 287; @%p add.u64 %own, %own, 4;
    st.global.u32 [%own], %t;)",
                                             576, {}, 288);
  CHECK(launch.accesses.size() == 1 + 16 + 1);
  CHECK(launch.blocks.back().requests.back().faulted == machine::lane_bit(31));
}

TEST_CASE("a request counts once, however many of its lanes leave the buffer") {
  for (const size_t floats : {257, 264, 170, 1}) {
    INFO(floats);
    for (const std::string address : {"[%own]", "[%own+-32]"}) {
      const results::Counters counters =
          run("st.global.u32 " + address + ", %t;", floats).launch.counters;
      CHECK(counters[Counter::kGlobalStoreRequests] == 9);
      CHECK(counters[Counter::kGlobalStoreSectors] == 36);
      CHECK(counters[Counter::kGlobalStoreBytes] == uint64_t{288} * 4);
    }
  }
}

}  // namespace warpschool::checks
