#include "simulator/checks/checked_device.h"

#include "simulator/checks/alias_check.h"
#include "simulator/checks/alignment_check.h"
#include "simulator/checks/bounds_check.h"
#include "simulator/checks/divergence_check.h"
#include "simulator/checks/misuse_check.h"
#include "simulator/checks/pointer_check.h"
#include "simulator/checks/profiler.h"
#include "simulator/checks/race_check.h"
#include "simulator/checks/stop_check.h"
#include "simulator/checks/undefined_check.h"
#include "simulator/machine/device.h"

namespace warpschool::checks {
namespace {

// Tells whether a GPU would have ended the kernel. It maps memory in pages of 2 MiB, and so lets
// an overrun that stays near its buffer pass.
class HardwareFaults final : public machine::Observer {
 public:
  void on_launch_begin(const machine::LaunchContext& /*launch*/) override { any_ = false; }
  void on_fault(const machine::MemoryAccess& access, machine::Fault fault) override {
    constexpr uint64_t kPage = 2 << 20;
    const machine::Address address = access.addresses[machine::first_lane(access.lanes)];
    const bool near = address - access.region.base + kPage < access.region.size + 2 * kPage;
    any_ |= fault != machine::Fault::kOutOfBounds || !near || misaligned_lanes(access, fault) != 0;
  }

  bool any() const { return any_; }

 private:
  bool any_ = false;
};

}  // namespace

struct CheckedDevice::Parts {
  explicit Parts(uint64_t memory_capacity) : device(memory_capacity) {}

  machine::Device device;
  FindingLog log;
  PointerCheck pointers{log};
  BoundsCheck bounds{log};
  AlignmentCheck alignment{log};
  DivergenceCheck divergence{log};
  RaceCheck races{log};
  UndefinedCheck undefined{log};
  MisuseCheck misuses{log};
  StopCheck stops{log};
  AliasCheck aliases{log};
  Profiler profiler;
  HardwareFaults faults;
  machine::Observer* observer = nullptr;
};

CheckedDevice::CheckedDevice(uint64_t memory_capacity)
    : parts_(std::make_unique<Parts>(memory_capacity)) {}

CheckedDevice::~CheckedDevice() = default;

machine::ModuleId CheckedDevice::load_module(std::string_view ptx,
                                             const std::vector<SourceFile>& sources) {
  return parts_->device.load_module(ptx, sources);
}

const machine::KernelInfo* CheckedDevice::find_kernel(machine::ModuleId module,
                                                      std::string_view symbol) const {
  return parts_->device.find_kernel(module, symbol);
}

const machine::Allocation* CheckedDevice::find_variable(machine::ModuleId module,
                                                        std::string_view symbol) const {
  return parts_->device.find_variable(module, symbol);
}

machine::DeviceMemory& CheckedDevice::memory() { return parts_->device.memory(); }

void CheckedDevice::set_observer(machine::Observer* observer) { parts_->observer = observer; }

LaunchResult CheckedDevice::launch(const machine::LaunchRequest& request,
                                   machine::Observer* onlooker) {
  Parts& parts = *parts_;
  std::vector<machine::Observer*> observers = {
      &parts.pointers, &parts.alignment, &parts.bounds,  &parts.divergence,
      &parts.races,    &parts.undefined, &parts.misuses, &parts.stops,
      &parts.profiler, &parts.faults,    onlooker,       parts.observer};
  std::erase(observers, nullptr);
  if (request.kernel->extern_shared_arrays > 1) observers.push_back(&parts.aliases);
  machine::RunResult run = parts.device.launch(request, observers);
  parts.log.end_launch();
  const bool faulted = run.ending == machine::Ending::kFinished && parts.faults.any();
  results::Launch launch = parts.profiler.take_launch();
  launch.span = run.span;
  return {std::move(launch), faulted ? machine::Ending::kIllegalAccess : run.ending,
          std::move(run.output), run.steps};
}

std::vector<results::Finding> CheckedDevice::take_findings() { return parts_->log.take(); }

}  // namespace warpschool::checks
