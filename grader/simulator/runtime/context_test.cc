#include "simulator/runtime/context.h"

#include "testing/catch.h"

namespace warpschool::runtime {
namespace {

// How many launches, each of a tenth of the limit, are allowed. At most `kEnough`.
constexpr uint64_t kEnough = 20'000;
uint64_t launches_allowed(bool is_patient, bool change_memory) {
  protocol::Channel channel(-1);
  SharedMemory shared;
  Context context(channel, shared, {.total_steps = 1000, .is_patient = is_patient});
  machine::DeviceMemory& memory = context.device.memory();
  const Address counter = memory.allocate(sizeof(uint64_t)).value();
  uint64_t launches = 0;
  try {
    for (; launches < kEnough; ++launches) {
      if (change_memory) memory.write(counter, std::as_bytes(std::span(&launches, 1)));
      context.calls_made += 4;
      context.spend(100);
    }
  } catch (const Halt& halt) {
    CHECK(halt.kind == results::FindingKind::kTimeout);
  }
  return launches;
}

TEST_CASE("a patient limit stops only a program that launches on and on to no effect") {
  CHECK(launches_allowed(false, true) == 10);
  CHECK(launches_allowed(true, true) == kEnough);
  CHECK(launches_allowed(true, false) >= 2000);
  CHECK(launches_allowed(true, false) < kEnough);
}

}  // namespace
}  // namespace warpschool::runtime
