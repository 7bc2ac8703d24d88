#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulator/checks/checked_device.h"

namespace warpschool::runtime {

struct RuntimeSettings {
  std::vector<checks::SourceFile> sources;
  std::optional<std::string> replacement_ptx;
  std::map<std::string, uint32_t> registers;  // Per thread, by kernel symbol, where known.
  int toolkit_version = 12000;                // As cudaRuntimeGetVersion gives it.
  uint64_t launch_steps = machine::kDefaultInstructionLimit;
  uint64_t total_steps = machine::kDefaultInstructionLimit;  // Of launches and copies together.
  bool record_accesses = false;
  std::vector<std::string> banned_calls;  // Shell patterns. Such a call ends the program.
  // Those limits end only what has stopped making progress. See LaunchRequest and Context::spend.
  bool is_patient = false;
  unsigned jobs = 1;  // Threads for the blocks of a launch.
  machine::ProgressListener on_progress;
  std::function<void()> on_launch_end;
};

}  // namespace warpschool::runtime
