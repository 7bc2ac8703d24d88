#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "results/program_run.h"
#include "simulator/runtime/settings.h"
#include "support/files.h"

// The user's own program, run with their input, output, environment and working folder.
namespace warpschool::sessions {

struct Invocation {
  fs::path program;
  std::vector<std::string> arguments;
};

// The shown path of each source must be readable from the working folder.
results::ProgramRun run_on_simulator(const Invocation& invocation,
                                     const runtime::RuntimeSettings& settings,
                                     std::chrono::milliseconds host_cpu_limit);

results::ProgramRun run_on_gpu(const Invocation& invocation);

}  // namespace warpschool::sessions
