#pragma once

#include <optional>
#include <string>
#include <vector>

#include "execution/sandbox/command.h"
#include "execution/toolchain/compiled.h"

namespace warpschool::toolchain {

enum class Packages : uint8_t { kTriton, kTritonAndTorch };

// A Python in which Triton can be imported.
struct Python {
  fs::path program;      // As it was found: a virtual environment's link is not followed.
  fs::path interpreter;  // Where that link leads.
  std::string triton_version;
  fs::path packages;              // The folder that holds Triton.
  std::vector<fs::path> folders;  // All that it needs to read, ptxas too.
  fs::path ptxas;                 // Triton's own.
  std::string ptxas_version;
  bool has_torch = false;

  // A sentence, if this version of Triton has not been tested.
  std::optional<std::string> notice() const;
};

// Takes GRADER_PYTHON, else the first that has the packages: on the PATH, in the active
// environment, or made by set_up_python. Starts no process once the answer is in `cache`.
// Throws a ToolError that says what to install.
Python find_python(const fs::path& cache, Packages needed = Packages::kTriton);

// As find_python, but where there is none it asks the user, and makes a conda-forge environment.
Python set_up_python(const fs::path& cache, Packages needed, bool assume_yes);

// The folder that Python is started on, which holds execution/guest/python.
fs::path python_guest();

// Starts the guest in one of its modes, in the sandbox, with a scratch folder. It sees Triton and
// the standard library, and none of the user's settings.
sandbox::Command guest_command(const Python& python, const std::string& mode,
                               const fs::path& scratch);

// What Triton's ptxas says of the PTX of one kernel. Throws a ToolError if it refuses it.
KernelResources assemble(const Python& python, const std::string& ptx);

}  // namespace warpschool::toolchain
