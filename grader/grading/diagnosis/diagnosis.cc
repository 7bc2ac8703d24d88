#include "grading/diagnosis/diagnosis.h"

#include <algorithm>

#include "execution/sessions/worker.h"
#include "grading/diagnosis/examiner.h"
#include "grading/diagnosis/smaller_cases.h"
#include "grading/finding_fold.h"
#include "results/say.h"
#include "support/errors.h"

namespace warpschool::grading {
namespace {

using results::Finding;
using results::FindingKind;
using results::Params;
using results::say;

// The search is bounded by counts and not by time, so that its outcome is the same everywhere.
// The worker's limits are only for a lesson that hangs.
constexpr uint64_t kMostRuns = 64;
constexpr uint64_t kMostWork = 500'000;         // Warp instructions, over all runs.
constexpr uint64_t kStepsPerCall = 20'000'000;  // A smaller case may well loop for ever.
constexpr size_t kFewElements = 1000;           // In all the buffers of a case.
// The cost of following a run is its warp instructions, and more for each value that they make.
constexpr uint64_t kFlopsPerCost = 32;
constexpr uint64_t kEasyCost = 12'000;
constexpr uint64_t kMostCost = 60'000;
constexpr size_t kLargestTile = 64;
constexpr sessions::WorkerLimits kLimits{size_t{1} << 30, std::chrono::seconds(20)};

bool is_about_values(const Finding& finding) {
  return finding.kind == FindingKind::kWrongResult && finding.index.has_value();
}

struct Attempt {
  bool passed = false;
  std::optional<Explanation> explanation;  // Only if it failed in the manner that is sought.
  std::pair<size_t, size_t> place;
  uint64_t cost = 0;  // Of following it.
  size_t elements = 0;
};

class Search {
 public:
  Search(const SimulationRequest& request, std::string buffer, Params failing)
      : request_(request),
        plugin_(request.plugin),
        buffer_(std::move(buffer)),
        params_(std::move(failing)) {}

  // Where the lesson has named the cause, only a case that is quick to follow is followed.
  Finding explained(Finding finding, bool shrinks, bool is_named) {
    most_cost_ = is_named ? 0 : kMostCost;
    const Params original = params_;
    const Attempt first = first_attempt(shrinks);
    if (!first.explanation) return finding;
    best_ = *first.explanation;
    manner_ = best_.manner;
    tried_[key_of(params_)] = false;
    if (shrinks) shrink_and_confirm();
    if (best_.is_luck) passing_.clear();

    finding.notes.push_back(
        say<"small_case(params, is_smaller, passing)">(params_, params_ != original, passing_));
    finding.notes.insert(finding.notes.end(), best_.notes.begin(), best_.notes.end());
    finding.line = best_.manner.line;
    if (best_.other_line != finding.line) finding.other_line = best_.other_line;
    if (best_.writer) {
      finding.block = best_.writer->block.value;
      finding.thread = best_.writer->thread.value;
    }
    if (!best_.cause.empty()) {
      finding.message = say<"result.explained(cause, message)">(best_.cause, finding.message);
      finding.nudge = {};
    }
    return finding;
  }

 private:
  bool may_go_on() const { return is_sound_ && runs_ < kMostRuns && work_ < kMostWork; }

  // Following values is slow, so the manner is taken from a part of the lesson's case if the same
  // element is the first to be wrong there.
  Attempt first_attempt(bool shrinks) {
    Attempt whole = attempt(params_, false);
    // A heavy case needs a smaller one most, so it must not use up the work of the search.
    work_ = std::min(work_, kMostWork / 2);
    if (!whole.explanation || !may_go_on()) return {};
    looks_ = whole.explanation->manner;
    if (most_cost_ == 0 && whole.elements > kFewElements) return whole;
    if (shrinks && whole.cost > kEasyCost) {
      manner_ = whole.explanation->manner;
      const Params params = halved(whole);
      const Attempt look = attempt(params, false);
      Attempt part =
          look.explanation && look.place == whole.place ? followed(params, look) : Attempt();
      if (part.explanation) {
        params_ = params;
        return part;
      }
    }
    manner_.reset();
    // A lesson may keep state, and then only the first run fails.
    Attempt again = followed(params_, whole);
    return again.explanation ? again : whole;
  }

  // The run once more, with its values followed. It stays as it is if that would take too long.
  Attempt followed(const Params& params, const Attempt& look) {
    if (look.elements <= kFewElements || look.cost <= most_cost_) return attempt(params, true);
    return looks_alike(look) ? look : Attempt();
  }

  bool looks_alike(const Attempt& look) const {
    return look.explanation && look.explanation->manner == looks_;
  }

  // The case's params, with the largest size halved as often as it takes to make it easy.
  Params halved(const Attempt& whole) const {
    const SmallerCases smaller(request_.lesson, request_.seed, params_);
    Params params = params_;
    for (uint64_t cost = whole.cost; cost > kEasyCost; cost /= 2) {
      std::optional<std::pair<size_t, double>> largest;  // A param, and its half.
      for (size_t param = 0; param < params.size(); ++param) {
        const double value = params[param].value;
        if (!smaller.is_size(param) || (largest && value <= params[largest->first].value)) continue;
        const std::vector<double> values = smaller.values_below(params, param);
        const auto half = std::ranges::lower_bound(values, value / 2);
        // One that must stay above another has to wait until that one is halved.
        if (half != values.end() && *half <= 0.75 * value) largest = {param, *half};
      }
      if (!largest) break;
      params = smaller.changed(params, largest->first, largest->second);
    }
    return params;
  }

  Attempt attempt(const Params& params, bool follows,
                  std::optional<size_t> asked_first = std::nullopt) {
    if (!session_ || !session_->usable()) {
      session_.reset();
      sessions::SimSessionOptions options = session_options(request_);
      if (options.instruction_limit == 0 || options.instruction_limit > kStepsPerCall)
        options.instruction_limit = kStepsPerCall;
      options.observer = &tracker_;
      session_ = sessions::open_sim_session(options);
    }
    tracker_.clear(follows);
    const std::optional<Manner> manner = follows ? manner_ : std::nullopt;
    Examiner examiner({buffer_, params, manner, asked_first.value_or(0)}, tracker_);
    const CaseRun run = run_case(plugin_, *session_,
                                 {.params = params, .seed = request_.seed, .witness = &examiner});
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
    if (examiner.ask_first && !asked_first) return attempt(params, true, examiner.ask_first);
    const std::vector<results::Launch>& launches = run.execution.launches;
    if (examiner.explanation && examiner.explanation->manner.state == ElementState::kNeverWritten &&
        launches.size() == 1) {
      examiner.explanation->notes.push_back(
          say<"outcome.launch(grid, block)">(launches[0].grid, launches[0].block));
    }
    return {run.passed() && !examiner.saw_wrong_values, std::move(examiner.explanation),
            examiner.place, work + total[results::Counter::kFlops] / kFlopsPerCost, elements};
  }

  // Takes the case if it fails in the same way. A large one is taken on trust, if `trusts_`.
  bool fails(const Params& params) {
    if (tried_.contains(key_of(params)) || !may_go_on()) return false;
    ++runs_;
    Attempt result = attempt(params, false);
    tried_[key_of(params)] = result.passed;
    if (!result.explanation) return false;
    if (trusts_ && result.elements > kFewElements && looks_alike(result)) {
      unconfirmed_ = std::move(result);
      trusted_.push_back(params);
    } else if (confirms(params, result)) {
      unconfirmed_.reset();
    } else {
      trusts_ = trusts_ && !looks_alike(result);  // Looks have deceived once.
      return false;
    }
    params_ = params;
    return true;
  }

  bool confirms(const Params& params, const Attempt& look) {
    Attempt result = followed(params, look);
    if (!result.explanation || (best_.manner.line != 0 && result.explanation->manner.line == 0))
      return false;
    best_ = std::move(*result.explanation);
    confirmed_ = params;
    return true;
  }

  // Most cases of a search are only steps on the way, so of the large ones only the last is
  // followed. If it turns out to fail for another cause, the search starts again and follows each.
  void shrink_and_confirm() {
    confirmed_ = params_;
    shrink();
    if (!unconfirmed_ || (is_sound_ && confirms(params_, *unconfirmed_))) return;
    trusts_ = false;
    params_ = confirmed_;
    passing_.clear();
    for (const Params& params : trusted_) tried_.erase(key_of(params));
    runs_ -= trusted_.size();
    shrink();
  }

  // Failures start just past a power of two far more often than anywhere else, and need not go on
  // from there. So this tries 1, 2, 3, 5, 9 and so on, before it bisects.
  void lower(const SmallerCases& smaller, size_t param) {
    const std::vector<double> values = smaller.values_below(params_, param);
    const auto fails_at = [&](size_t at) {
      return fails(smaller.changed(params_, param, values[at]));
    };
    size_t low = 0;  // Those below it are taken to pass.
    size_t high = 0;
    while (high < values.size() && !fails_at(high)) {
      low = high + 1;
      high = std::max<size_t>(1, 2 * high);
    }
    // Some mistakes show only where a tile is whole.
    for (size_t count = 4; high >= values.size() && count <= std::min(values.size(), kLargestTile);
         count *= 2) {
      if (fails_at(count - 1)) return;
    }
    high = std::min(high, values.size());
    if (low == high || !fails_at(high - 1)) return;
    for (--high; low < high;) {
      const size_t middle = (low + high) / 2;
      if (fails_at(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
  }

  // Some mistakes show, or show alone, only while two sizes are equal.
  void lower_together(const SmallerCases& smaller) {
    for (const double bound : {1, 2, 3, 5, 9, 17, 33}) {
      Params params = params_;
      int lowered = 0;
      for (size_t param = 0; param < params.size(); ++param) {
        const std::vector<double> values = smaller.values_below(params, param);
        const auto value = std::ranges::lower_bound(values, bound);
        if (!smaller.is_size(param) || value == values.end()) continue;
        params = smaller.changed(params, param, *value);
        ++lowered;
      }
      if (lowered < 2 || fails(params)) return;
    }
  }

  void shrink() {
    const SmallerCases smaller(request_.lesson, request_.seed, params_);
    // Without a cause, the advice is about the pattern in the lesson's case, which a choice
    // changes.
    std::vector<size_t> order;
    for (size_t param = 0; param < params_.size(); ++param) {
      if (smaller.is_size(param) || !best_.cause.empty()) order.push_back(param);
    }
    const auto next_below = [&](size_t param) {
      const std::vector<double> values = smaller.values_below(params_, param);
      return values.empty() ? params_ : smaller.changed(params_, param, values.back());
    };
    lower_together(smaller);
    for (const size_t param : order) lower(smaller, param);
    // One param may have been held up by a later one.
    for (const size_t param : order) {
      if (fails(next_below(param))) lower(smaller, param);
    }
    for (const size_t param : order) {
      const Params next = next_below(param);
      if (tried_[key_of(next)]) passing_.push_back(next[param]);
    }
  }

  static std::vector<double> key_of(const Params& params) {
    std::vector<double> key;
    for (const results::Param& param : params) key.push_back(param.value);
    return key;
  }

  const SimulationRequest& request_;
  Plugin plugin_;
  std::string buffer_;
  provenance::Tracker tracker_;
  std::unique_ptr<sessions::Session> session_;
  std::optional<Manner> manner_;
  Manner looks_;                        // What shows of it while no values are followed.
  Params params_;                       // Of the smallest case so far.
  std::optional<Attempt> unconfirmed_;  // Its run, if its cause is not known yet.
  Params confirmed_;                    // These two are of the smallest whose cause is.
  Explanation best_;
  bool trusts_ = true;
  std::vector<Params> trusted_;
  uint64_t most_cost_ = 0;
  Params passing_;                             // Each alone makes that case pass.
  std::map<std::vector<double>, bool> tried_;  // Whether each passed.
  bool is_sound_ = true;                       // No run has crashed or timed out.
  uint64_t runs_ = 0;
  uint64_t work_ = 0;
};

}  // namespace

void diagnose(const SimulationRequest& request, results::CodeReport& report) {
  const auto found = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return is_about_values(finding) ||
           (finding.kind != FindingKind::kWrongResult && finding.kind != FindingKind::kOverBudget);
  });
  if (found == report.findings.end() || !is_about_values(*found)) return;
  const auto failing = std::ranges::find_if(report.cases, [&](const results::CaseResult& test) {
    return test.ran && !test.passed && FindingFold::came_first_in(*found, test.params);
  });
  if (failing == report.cases.end()) return;
  // To run it once more would take as long as the rest of the check.
  if (request.cases.at(static_cast<size_t>(failing - report.cases.begin())).costly) return;
  const bool is_named = std::any_of(report.findings.begin(), found, [&](const Finding& finding) {
    return finding.kind == FindingKind::kWrongResult &&
           FindingFold::came_first_in(finding, failing->params);
  });
  for (const bool shrinks : {true, false}) {
    const auto search = [&] {
      return results::code_report_to_json(
          {.findings = {Search(request, found->buffer, failing->params)
                            .explained(*found, shrinks, is_named)}});
    };
    try {
      *found =
          results::code_report_from_json(sessions::run_in_worker(search, kLimits)).findings.at(0);
      return;
    } catch (const support::ToolError&) {
      continue;  // The lesson's code may not take params that lesson.toml never gives it.
    }
  }
}

}  // namespace warpschool::grading
