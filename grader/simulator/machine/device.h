#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "simulator/machine/grid.h"
#include "simulator/machine/loaded_module.h"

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

 private:
  const LoadedModule* find_module(ModuleId module) const;
  Address fresh_sync_workspace();

  DeviceState state_;
  std::deque<LoadedModule> modules_;
  Address sync_workspace_ = 0;
};

}  // namespace warpschool::machine
