#include <fmt/format.h>

#include "execution/sessions/sim_session.h"
#include "execution/sessions/worker.h"
#include "report/wording.h"
#include "study/doctor.h"
#include "support/errors.h"

namespace warpschool::study {
namespace {

using toolchain::Packages;

constexpr const char* kTrial = R"(import triton
import triton.language as tl

@triton.jit
def clear(out):
    tl.store(out, 0)

def launch(out):
    clear[(1,)](out)
)";

// Why a trial launch in the sandbox failed. Empty if it did not.
std::string trial_failure(const toolchain::Python& python) {
  const auto trial = [&]() -> std::string {
    const auto session = sessions::open_sim_session(
        {.source_name = "trial.py", .source_text = kTrial, .python = python});
    const sessions::DeviceAddress out = session->allocate({"out", "int", sizeof(int), 1});
    const results::Execution execution =
        session->call({"launch", {{.bits = out, .element_name = "int", .count = 1}}}).execution;
    if (!execution.findings.empty()) return report::worded(execution.findings.front()).message;
    return session->read(out).writers.front() == sessions::Writer::kKernel ? "" : "it did not run";
  };
  try {
    return sessions::run_in_worker(trial);
  } catch (const support::ToolError& error) {
    return error.what();
  }
}

Diagnosis examine(const toolchain::Python& python) {
  const std::string state = fmt::format("{} in {}", python.triton_version, python.program.string());
  if (const std::string failure = trial_failure(python); !failure.empty()) {
    return {"Triton", Health::kBroken, fmt::format("{} cannot run a kernel: {}", state, failure),
            "Install Triton 3.6, or set GRADER_PYTHON to a Python that has it."};
  }
  const std::optional<std::string> notice = python.notice();
  return {"Triton", notice ? Health::kLimited : Health::kGood, state, notice.value_or("")};
}

}  // namespace

std::vector<Diagnosis> examine_triton(bool assume_yes) {
  const support::ScratchFolder cache;  // Empty, so that each Python is really tried.
  Diagnosis torch{"PyTorch"};
  try {
    torch.state =
        "in " + toolchain::set_up_python(cache.path(), Packages::kTritonAndTorch, assume_yes)
                    .program.string();
  } catch (const support::ToolError& error) {
    torch = {"PyTorch", Health::kLimited,
             "not found; only `run` on a script that imports it needs it", error.what()};
  }
  try {
    return {examine(toolchain::find_python(cache.path())), torch};
  } catch (const support::ToolError& error) {
    return {{"Triton", Health::kBroken, error.what()}};
  }
}

}  // namespace warpschool::study
