#include "grading/diagnosis/rerunner.h"

#include <algorithm>

#include "grading/diagnosis/examiner.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Finding;
using results::FindingKind;
using results::say;

constexpr uint64_t kStepsPerCall = 20'000'000;  // A smaller case may well loop for ever.
constexpr uint64_t kFlopsPerCost = 32;

}  // namespace

Attempt Rerunner::attempt(const results::Params& params, bool follows,
                          const std::optional<Manner>& manner, std::optional<size_t> asked_first) {
  if (!session_ || !session_->usable()) {
    session_.reset();
    sessions::SimSessionOptions options = session_options(request_);
    if (options.instruction_limit == 0 || options.instruction_limit > kStepsPerCall)
      options.instruction_limit = kStepsPerCall;
    options.observer = &tracker_;
    session_ = sessions::open_sim_session(options);
  }
  tracker_.clear(follows);
  Examiner examiner({buffer_, params, manner, asked_first.value_or(0)}, tracker_);
  const CaseRun run =
      run_case(plugin_, *session_, {.params = params, .seed = request_.seed, .witness = &examiner});
  const results::Counters total = run.execution.total();
  const uint64_t work = total[results::Counter::kWarpInstructions];
  work_ += work;
  size_t elements = 0;
  for (const CaseBuffer& buffer : run.buffers) elements += buffer.spec.count;
  if (!session_->usable() || results::has_error(run.execution.findings, FindingKind::kTimeout))
    is_sound_ = false;
  // Wrong values that follow from another mistake need no explanation of their own.
  if (std::ranges::any_of(run.execution.findings, [](const Finding& finding) {
        return finding.is_error() && finding.kind != FindingKind::kWrongResult;
      })) {
    return {};
  }
  if (examiner.ask_first && !asked_first) return attempt(params, true, manner, examiner.ask_first);
  const std::vector<results::Launch>& launches = run.execution.launches;
  if (examiner.explanation && examiner.explanation->manner.state == ElementState::kNeverWritten &&
      launches.size() == 1) {
    examiner.explanation->notes.push_back(
        say<"outcome.launch(grid, block)">(launches[0].grid, launches[0].block));
  }
  return {run.passed() && !examiner.saw_wrong_values, std::move(examiner.explanation),
          examiner.place, work + total[results::Counter::kFlops] / kFlopsPerCost, elements};
}

}  // namespace warpschool::grading
