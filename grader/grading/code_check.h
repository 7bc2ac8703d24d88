#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/lesson.h"
#include "execution/toolchain/python.h"
#include "execution/toolchain/toolchain.h"

namespace warpschool::grading {

enum class Backend : uint8_t {
  kAuto,  // The simulator, then a GPU if there is one.
  kSimulator,
  kGpu,  // The simulator, then a GPU; without one, nothing is graded.
};

// "auto", "sim" or "gpu".
std::optional<Backend> backend_named(std::string_view name);

struct CheckOptions {
  Backend backend = Backend::kAuto;
  uint64_t seed = course::kDefaultSeed;
  bool time = true;  // On a GPU, also time the code against the reference.
  bool record_launches = false;
  bool practice = false;
  results::Params params;    // For practice: run one case, with these in place of the first case's.
  bool show_hidden = false;  // For the instructor: tell as much of hidden cases as of the others.
  bool stop_at_first_error = false;  // Leaves out the cases after it, and so gives no true mark.
  unsigned jobs = 1;                 // The cores that the simulator may use.
};

// Compiles the source and runs the lesson's cases on it. Throws a ToolError if it cannot.
results::CodeReport check_code(const course::Lesson& lesson, const toolchain::Toolchain& toolchain,
                               const toolchain::Source& source, const CheckOptions& options);

// Those that a check with these options runs. Throws a UsageError for a param that they lack.
std::vector<course::Case> cases_for(const course::Lesson& lesson, const CheckOptions& options);

// The Python that runs a Triton exercise, and nothing for CUDA. Throws a ToolError if there is
// none.
std::optional<toolchain::Python> python_for(const course::Lesson& lesson,
                                            const fs::path& cache_dir);

// Whether there is no error, and every case passed.
bool passes_every_check(const results::CodeReport& code);
// Whether every case passed, and the only errors are budgets that have points of their own.
bool has_right_results(const results::CodeReport& code);

// Whether the only errors are things that the simulator cannot do, which are no student's mistake.
bool only_unsupported(const std::vector<results::Finding>& findings);

// How a lesson's kernels are compiled: with the supplied headers in reach.
toolchain::CodeOptions code_options(const course::Lesson& lesson);

// Starts to compile a lesson's cases.cc, which may include the supplied headers too.
toolchain::Compilation start_plugin(const course::Lesson& lesson,
                                    const toolchain::Toolchain& toolchain);

// Waits for a lesson's plugin. A mistake in it is the lesson's fault, so it is a ToolError.
fs::path finish_plugin(toolchain::Compilation& compilation);

}  // namespace warpschool::grading
