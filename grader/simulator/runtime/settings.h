#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulator/checks/checked_device.h"
#include "simulator/runtime/guest.h"

namespace warpschool::runtime {

// A variable of host code, seen from some address within it.
struct HostVariable {
  std::string name;
  uint64_t room = 0;  // From that address to its end.
};

struct RuntimeSettings {
  std::vector<checks::SourceFile> sources;
  std::optional<std::string> replacement_ptx;
  std::map<std::string, uint32_t> registers;  // Per thread, by kernel symbol, where known.
  int toolkit_version = 12000;                // As cudaRuntimeGetVersion gives it.
  uint64_t launch_steps = machine::kDefaultInstructionLimit;
  uint64_t total_steps = machine::kDefaultInstructionLimit;  // Of launches and copies together.
  bool record_accesses = false;
  bool offers_cublas = false;  // No budget counts its work, so an exercise cannot have it.
  GuestKind guest = GuestKind::kPython;
  // Without it, the child is never asked where an address lies.
  std::function<std::optional<HostVariable>(const protocol::Whereabouts&)> find_host_variable;
  std::vector<std::string> banned_calls;  // Shell patterns. Such a call ends the program.
  // Those limits end only what has stopped making progress. See LaunchRequest and Context::spend.
  bool is_patient = false;
  unsigned jobs = 1;  // Threads for the blocks of a launch.
  machine::ProgressListener on_progress;
  std::function<void()> on_launch_end;
};

}  // namespace warpschool::runtime
