#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "simulator/machine/grid.h"
#include "simulator/machine/loaded_module.h"
#include "simulator/machine/side_by_side.h"

namespace warpschool::machine {

struct RunResult {
  Ending ending = Ending::kFinished;  // Never kIllegalAccess: judging faults is for an observer.
  std::string output;
  uint64_t steps = 0;
  uint64_t span = 0;  // The instructions of the busiest warp.
};

// A GPU that runs PTX and tells its observers what happens.
class Device {
 public:
  explicit Device(uint64_t memory_capacity = DeviceMemory::kDefaultCapacity)
      : state_{DeviceMemory(memory_capacity)} {}

  // Throws a std::runtime_error for a malformed module.
  ModuleId load_module(std::string_view text, const std::vector<SourceFile>& sources = {});
  const KernelInfo* find_kernel(ModuleId module, std::string_view symbol) const;
  const Allocation* find_variable(ModuleId module, std::string_view symbol) const;

  DeviceMemory& memory() { return state_.memory; }

  // Throws std::invalid_argument for a shape that no GPU accepts.
  RunResult launch(const LaunchRequest& request, std::span<Observer* const> observers = {});

  // Whether the launch is likely to be quicker with `launch_side_by_side`.
  bool is_worth_threads(const LaunchRequest& request) const { return threads_for(request) > 1; }
  // Nothing if it has to be launched in order, and then nothing has changed.
  std::optional<JointRun> launch_side_by_side(const LaunchRequest& request,
                                              const MakeCrew& make_crew);

 private:
  // Of a kernel's latest launch.
  struct Experience {
    double steps_per_thread = 0;
    // Each failure in a row doubles the number of launches that then run in order at once.
    uint32_t failures = 0;
    uint64_t launches_to_skip = 0;
  };

  unsigned threads_for(const LaunchRequest& request) const;
  const Program& program_for(const LaunchRequest& request);
  void note_end(const LaunchRequest& request, uint64_t steps);
  const LoadedModule* find_module(ModuleId module) const;
  Address fresh_sync_workspace();

  DeviceState state_;
  std::deque<LoadedModule> modules_;
  Address sync_workspace_ = 0;
  std::map<const KernelInfo*, Experience> experience_;
};

}  // namespace warpschool::machine
