#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "execution/toolchain/toolchain.h"
#include "grading/code_check.h"
#include "results/program_run.h"

namespace warpschool::study {

struct RunRequest {
  toolchain::Program program;
  toolchain::CodeOptions code;
  std::vector<std::string> arguments;
  // kAuto is the simulator, unless the program links to something that only a GPU has.
  grading::Backend backend = grading::Backend::kSimulator;
  uint64_t max_instructions = 0;
  bool is_patient = false;  // That limit ends only what makes no progress.
  unsigned jobs = 1;
  std::chrono::seconds max_host_time{0};
  fs::path cache;
  bool assume_yes = false;  // To installing Triton.
};

// Compiles the user's files and runs them, or runs their Triton script.
// Whatever is wrong with them is a finding.
results::ProgramRun build_and_run(const RunRequest& request);

}  // namespace warpschool::study
