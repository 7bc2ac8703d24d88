#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "execution/toolchain/python.h"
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

// A Triton script, which is the invocation's `program`.
struct Script {
  toolchain::Python python;
  Invocation invocation;
  const target::Target* arch = &target::kDefault;
  fs::path cache;  // Triton keeps what it compiles for the simulator below this.
};

results::ProgramRun run_on_simulator(const Script& script, const runtime::RuntimeSettings& settings,
                                     std::chrono::milliseconds host_cpu_limit);

// With nothing of ours in its process.
results::ProgramRun run_on_gpu(const Script& script);

}  // namespace warpschool::sessions
