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

// What a GPU would have ended at a fault makes no progress, however its counters move.
class Patience final : public machine::Observer {
 public:
  Patience(const HardwareFaults& faults, bool& is_patient)
      : faults_(faults), is_patient_(is_patient) {}

  void on_fault(const machine::MemoryAccess& /*access*/, machine::Fault /*fault*/) override {
    if (faults_.any()) is_patient_ = false;
  }

 private:
  const HardwareFaults& faults_;
  bool& is_patient_;
};

struct Checks {
  // In the order in which they hear of each event.
  std::vector<machine::Observer*> observers_for(const machine::KernelInfo& kernel) {
    std::vector<machine::Observer*> observers{&pointers, &alignment, &bounds,  &divergence,
                                              &races,    &undefined, &misuses, &stops,
                                              &profiler, &faults};
    if (kernel.extern_shared_arrays > 1) observers.push_back(&aliases);
    return observers;
  }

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
};

// All the checks once more, for one of the threads of a launch.
class CheckingCrew final : public machine::Crew {
 public:
  CheckingCrew(const machine::KernelInfo& kernel, const machine::Observer* model)
      : onlooker(model ? model->twin() : nullptr), kernel_(kernel) {}

  std::vector<machine::Observer*> observers() override {
    std::vector<machine::Observer*> all = checks.observers_for(kernel_);
    if (onlooker) all.push_back(onlooker.get());
    return all;
  }
  bool has_found_something() const override {
    return checks.log.has_any_of_launch() || checks.races.has_found_any();
  }
  void absorb(Crew& other) override {
    auto& crew = static_cast<CheckingCrew&>(other);
    checks.profiler.take_over(crew.checks.profiler);
    if (onlooker) onlooker->absorb(*crew.onlooker);
  }

  Checks checks;
  std::unique_ptr<machine::Observer> onlooker;

 private:
  const machine::KernelInfo& kernel_;
};

LaunchResult result_of(Profiler& profiler, machine::RunResult run) {
  results::Launch launch = profiler.take_launch();
  launch.span = run.span;
  return {std::move(launch), run.ending, std::move(run.output), run.steps};
}

}  // namespace

struct CheckedDevice::Parts {
  explicit Parts(uint64_t memory_capacity) : device(memory_capacity) {}

  std::optional<LaunchResult> launch_side_by_side(const machine::LaunchRequest& request,
                                                  machine::Observer* onlooker) {
    if (observer || !device.is_worth_threads(request) || (onlooker && !onlooker->twin()))
      return std::nullopt;
    checks.races.release_marks();
    const std::optional<machine::JointRun> run = device.launch_side_by_side(
        request, [&] { return std::make_unique<CheckingCrew>(*request.kernel, onlooker); });
    if (!run) return std::nullopt;
    auto& crew = static_cast<CheckingCrew&>(*run->crew);
    if (onlooker) onlooker->absorb(*crew.onlooker);
    LaunchResult result = result_of(crew.checks.profiler, {.steps = run->steps, .span = run->span});
    result.ran_side_by_side = true;
    return result;
  }

  machine::Device device;
  Checks checks;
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
  if (std::optional<LaunchResult> result = parts.launch_side_by_side(request, onlooker))
    return std::move(*result);
  Checks& checks = parts.checks;
  std::vector<machine::Observer*> observers = checks.observers_for(*request.kernel);
  for (machine::Observer* other : {onlooker, parts.observer}) {
    if (other) observers.push_back(other);
  }
  machine::LaunchRequest own = request;
  Patience patience(checks.faults, own.is_patient);
  observers.push_back(&patience);
  machine::RunResult run = parts.device.launch(own, observers);
  checks.log.end_launch();
  if (run.ending == machine::Ending::kFinished && checks.faults.any())
    run.ending = machine::Ending::kIllegalAccess;
  return result_of(checks.profiler, std::move(run));
}

std::vector<results::Finding> CheckedDevice::take_findings() { return parts_->checks.log.take(); }

}  // namespace warpschool::checks
