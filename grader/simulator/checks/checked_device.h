#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/execution.h"
#include "simulator/machine/device_memory.h"
#include "simulator/machine/launch.h"

namespace warpschool::machine {
class Observer;
}

namespace warpschool::checks {

using machine::SourceFile;

struct LaunchResult {
  results::Launch launch;
  machine::Ending ending = machine::Ending::kFinished;
  std::string output;             // Of printf in the kernel, cut at 1 MiB.
  uint64_t steps = 0;             // How much of the instruction limit it used.
  bool ran_side_by_side = false;  // Its blocks, on several threads.
};

// A simulated GPU with every check on.
class CheckedDevice {
 public:
  explicit CheckedDevice(uint64_t memory_capacity = machine::DeviceMemory::kDefaultCapacity);
  CheckedDevice(const CheckedDevice&) = delete;
  CheckedDevice& operator=(const CheckedDevice&) = delete;
  ~CheckedDevice();

  // With no `sources`, every file outside the toolkit's and the system's headers is the user's.
  // Throws a std::runtime_error that names the PTX line and the cause if the text is malformed.
  machine::ModuleId load_module(std::string_view ptx, const std::vector<SourceFile>& sources = {});

  // By their PTX names. A kernel lives as long as the device.
  const machine::KernelInfo* find_kernel(machine::ModuleId module, std::string_view symbol) const;
  const machine::Allocation* find_variable(machine::ModuleId module, std::string_view symbol) const;

  machine::DeviceMemory& memory();

  // From now on it sees every launch. Null is nobody.
  void set_observer(machine::Observer* observer);

  // Runs the whole grid. Whatever the kernel does wrong is a finding, never an exception.
  // An `onlooker` sees what the checks see.
  LaunchResult launch(const machine::LaunchRequest& request, machine::Observer* onlooker = nullptr);

  // Those since the last call, causes first, one per source line or pair of lines.
  std::vector<results::Finding> take_findings();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpschool::checks
