#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "execution/sessions/session.h"
#include "execution/sessions/triton_kernel.h"
#include "execution/toolchain/python.h"
#include "simulator/target/target.h"
#include "support/files.h"

namespace warpschool::machine {
class Observer;
}

namespace warpschool::sessions {

struct SimSessionOptions {
  fs::path library;         // The student's shared library, built for the simulator.
  std::string source_name;  // Their file as findings show it: "exercises/01-fill/kernel.cu".
  std::string source_text;  // From which buffers that their code allocates are named.
  std::optional<std::string> replacement_ptx;      // Runs in place of any that the library holds.
  std::vector<int> host_lines;                     // As the toolchain gave them with the library.
  uint64_t instruction_limit = 0;                  // Warp instructions per call; 0 is the default.
  bool record_accesses = false;                    // For an observer that records them.
  std::chrono::milliseconds host_cpu_limit{3000};  // Of host code, per call.
  size_t output_limit = size_t{1} << 20;           // Bytes per call; printing more ends the child.
  machine::Observer* observer = nullptr;  // Sees every launch, and must outlive the session.
  std::vector<std::string> banned_calls;  // Shell patterns of the runtime's functions.
  bool locates_leaks = false;  // Gives the first leak its line and name, which takes time.
  unsigned jobs = 1;           // Threads for the blocks of a launch.

  // With a Python, `source_text` is a kernel.py to run, and there is no library. Triton compiles
  // each specialisation for `arch` at its first launch, and `on_kernel` is then told of it.
  std::optional<toolchain::Python> python{};
  const target::Target* arch = &target::kDefault;
  std::function<void(const TritonKernel&)> on_kernel{};
};

// Starts the child. A library that cannot be loaded is a finding of the first call. An exception in
// Python ends only its call.
// The simulator runs in the calling process, so call this inside run_in_worker.
std::unique_ptr<Session> open_sim_session(const SimSessionOptions& options);

}  // namespace warpschool::sessions
