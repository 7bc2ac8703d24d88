#include "grading/simulation.h"

#include <algorithm>
#include <set>
#include <utility>

#include "execution/sandbox/containment.h"
#include "execution/sessions/worker.h"
#include "grading/budgets.h"
#include "grading/case_runner.h"
#include "grading/code_check.h"
#include "grading/finding_fold.h"
#include "grading/reruns.h"
#include "grading/unoptimised_ahead.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Finding;
using results::FindingKind;
using results::say;

constexpr size_t kMostOutput = size_t{8} << 10;
constexpr uint64_t kUnoptimisedSlowdown = 16;

std::vector<Finding> as_unsupported(std::vector<Finding> findings, FindingKind kind) {
  for (Finding& finding : findings) {
    if (finding.kind == kind) finding.kind = FindingKind::kUnsupported;
  }
  return findings;
}

// Only ptxas knows these, and Triton's kernels do not otherwise go through it.
bool needs_assembler(const course::Lesson& lesson) {
  const auto reads_resources = [](const course::Formula& formula) {
    return reads(formula, "registers") || reads(formula, "spill_bytes");
  };
  return std::ranges::any_of(lesson.budgets, reads_resources, &course::Budget::measure) ||
         std::ranges::any_of(lesson.questions, reads_resources, &course::Question::reading);
}

class Simulation {
 public:
  explicit Simulation(const SimulationRequest& request)
      : request_(request), plugin_(request.plugin), fold_(request.source.name) {}

  results::CodeReport run(UnoptimisedAhead* ahead) {
    report_.evidence = results::Evidence::kSimulator;
    const std::vector<course::Case>& cases = request_.cases;
    for (const course::Case& test : cases)
      report_.cases.push_back({test.name, test.params, test.row});
    for (size_t i = 0; i < cases.size(); ++i) {
      if (!cases[i].costly && is_worth_running(cases[i], timed_out_)) run_optimised(i);
    }
    for (const Rerun& rerun : plan_.reruns()) {
      if (is_worth_running(cases[rerun.index], lost_)) run_again(rerun);
    }
    for (size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].costly && is_worth_running(cases[i], lost_)) run_optimised(i);
    }
    session_.reset();
    const bool is_settled = ahead && lost_.empty() && !is_over() && ahead->have_all_passed();
    for (size_t i = 0; i < request_.cases.size() && !is_settled; ++i) {
      if (request_.cases[i].debug && report_.cases[i].passed && !is_over()) run_unoptimised(i);
    }
    // Right results come before the budgets that have points of their own.
    for (const auto& [finding, params] : misses_) fold_.add({finding}, params);
    report_.findings = fold_.findings();
    return report_;
  }

 private:
  bool is_over() const { return is_banned_ || (request_.stops_at_first_error && !lost_.empty()); }

  // Once a row can earn nothing, no long run for it would tell anything new.
  bool is_worth_running(const course::Case& test, const std::set<std::string>& lost) const {
    const course::Lesson& lesson = request_.lesson;
    const auto is_lost = [&](const std::string& row) { return lost.contains(row); };
    const auto can_earn = [&](const std::string& id) {
      const course::CodeRow& row = *lesson.rubric.row(id);
      return (row.partial || !is_lost(id)) && std::ranges::none_of(row.needs, is_lost);
    };
    const auto can_earn_here = [&](const course::Budget& budget) {
      return !budget.row.empty() && budget.applies_to(test) && can_earn(budget.row);
    };
    return !is_over() && (can_earn(test.row) || std::ranges::any_of(lesson.budgets, can_earn_here));
  }

  std::unique_ptr<sessions::Session> open_session(const std::optional<std::string>& ptx) {
    sessions::SimSessionOptions options = session_options(request_, ptx);
    kernels_ = request_.library.kernels;
    if (request_.python) {
      options.on_kernel = [this, assembles = needs_assembler(request_.lesson)](
                              const sessions::TritonKernel& kernel) {
        kernels_.push_back(assembles ? toolchain::assemble(*request_.python, kernel.ptx)
                                     : toolchain::KernelResources());
        kernels_.back().symbol = kernel.symbol;
      };
    }
    return sessions::open_sim_session(options);
  }

  CaseRun execute(const course::Case& test, const std::optional<std::string>& ptx,
                  Conditions conditions = {}) {
    if (!session_ || !session_->usable()) {
      session_.reset();
      session_ = open_session(ptx);
    }
    CaseRun run = run_case(plugin_, *session_,
                           {.params = test.params,
                            .seed = request_.seed,
                            .conditions = conditions,
                            .draws = request_.record_launches});
    if (results::has_error(run.execution.findings, FindingKind::kBanned) &&
        !std::exchange(is_banned_, true)) {
      fold_.add(run.execution.findings, test.params);  // Even from a run that is not reported.
    }
    return run;
  }

  void run_optimised(size_t index) {
    const course::Case& test = request_.cases[index];
    CaseRun run = execute(test, std::nullopt);
    may_remember_ = true;
    if (is_banned_) return;
    const bool has_missed = !misses_.empty();
    if (run.passed()) measure(test, run.execution);
    if (results::has_error(run.execution.findings, FindingKind::kTimeout))
      timed_out_.insert(test.row);
    fold_.add(run.execution.findings, test.params);
    const bool is_first_miss = !has_missed && !misses_.empty();
    if (index == 0 || ((!run.passed() || is_first_miss) && !shows_failure_)) show(test, run);
    keep_pictures(run);
    report_.cases[index].ran = true;
    report_.cases[index].passed = true;
    if (run.passed()) {
      plan_.add(index, test.row, run);
      if (test.costly && host_saw_the_data(run)) run_again({index, {.blindfolded = true}});
    } else {
      fail(index, run.execution.findings);
      // What went wrong may have damaged the host code's state, and must cost no other case.
      if (request_.lesson.rubric.has_groups) session_.reset();
    }
  }

  void run_again(const Rerun& rerun) {
    const course::Case& test = request_.cases[rerun.index];
    if (!report_.cases[rerun.index].passed) return;
    if (rerun.conditions.blindfolded && std::exchange(may_remember_, false)) session_.reset();
    if (execute(test, std::nullopt, rerun.conditions).passed() || is_banned_) return;
    // The code may keep state from case to case, so only a run after the same cases is proof.
    session_.reset();
    for (size_t i = 0; i < rerun.index; ++i) {
      if (report_.cases[i].ran) execute(request_.cases[i], std::nullopt);
    }
    const CaseRun run = execute(test, std::nullopt, rerun.conditions);
    if (run.passed()) return;
    const std::vector<Finding> findings = explain_rerun(rerun, run);
    fold_.add(findings, test.params);
    if (!shows_failure_) show(test, run);
    fail(rerun.index, findings);
  }

  void fail(size_t index, const std::vector<Finding>& findings) {
    results::CaseResult& result = report_.cases[index];
    result.passed = false;
    const auto error = std::ranges::find_if(findings, &Finding::is_error);
    if (error != findings.end()) result.fault = error->kind;
    lost_.insert(result.row);
  }

  void run_unoptimised(size_t index) {
    const course::Case& test = request_.cases[index];
    if (!request_.debug->succeeded()) {
      const std::vector<Finding> findings =
          as_unsupported(request_.debug->findings, FindingKind::kCompileError);
      fold_.add(findings, test.params, say<"case.debug_stopped">());
      return fail(index, findings);
    }
    const CaseRun run = execute(test, request_.debug->ptx);
    if (run.passed()) return;
    // The optimised code has run to its end, so running out of steps is not the student's doing.
    const std::vector<Finding> findings =
        as_unsupported(run.execution.findings, FindingKind::kTimeout);
    fold_.add(findings, test.params,
              only_unsupported(findings) ? say<"case.debug_stopped">() : say<"case.debug_only">());
    if (!shows_failure_) show(test, run);
    fail(index, findings);
  }

  void measure(const course::Case& test, results::Execution& execution) {
    const Measures measures(execution, test.params, &kernels_);
    for (const course::Budget& budget : request_.lesson.budgets) {
      if (!budget.applies_to(test)) continue;
      BudgetVerdict verdict = apply_budget(budget, execution, test.params, measures);
      report_.budgets.push_back(verdict.result);
      if (!verdict.finding) continue;
      if (budget.row.empty()) {
        execution.findings.push_back(std::move(*verdict.finding));
      } else {
        misses_.emplace_back(std::move(*verdict.finding), test.params);
      }
    }
    // A wasteful kernel has other counts than those that its questions are about.
    if (results::has_error(execution.findings) || test.name.empty()) return;
    for (const course::Question& question : request_.lesson.questions) {
      if (question.reading_case == test.name)
        report_.readings.try_emplace(question.id, measures.of(question.reading));
    }
  }

  void show(const course::Case& test, const CaseRun& run) {
    shows_failure_ = !run.passed();
    report_.shown_case = test.params;
    report_.output = run.output.substr(0, kMostOutput);
    if (!request_.record_launches) return;
    report_.launches = run.execution.launches;
    report_.buffer_bytes.clear();
    for (const CaseBuffer& buffer : run.buffers)
      report_.buffer_bytes[buffer.spec.name] = buffer.spec.bytes();
  }

  void keep_pictures(CaseRun& run) {
    if (run.pictures.empty() || draws_failure_ || (run.passed() && !report_.pictures.empty()))
      return;
    draws_failure_ = !run.passed();
    report_.pictures = std::move(run.pictures);
  }

  const SimulationRequest& request_;
  Plugin plugin_;
  FindingFold fold_;
  std::vector<toolchain::KernelResources> kernels_;  // In Triton, those of the session so far.
  std::unique_ptr<sessions::Session> session_;
  results::CodeReport report_;
  RerunPlan plan_;
  std::set<std::string> lost_;  // These two hold rows.
  std::set<std::string> timed_out_;
  std::vector<std::pair<Finding, results::Params>> misses_;  // Of budgets that fail no case.
  bool shows_failure_ = false;
  bool draws_failure_ = false;
  bool may_remember_ = false;  // The session's host code has had a case's true data.
  bool is_banned_ = false;
};

results::CodeReport run_cases(SimulationRequest request) {
  if (!UnoptimisedAhead::is_of_use(request)) return Simulation(request).run(nullptr);
  const unsigned jobs = std::exchange(request.jobs, request.jobs / 2);
  UnoptimisedAhead ahead(request);
  request.jobs = jobs - request.jobs;
  return Simulation(request).run(&ahead);
}

}  // namespace

sessions::SimSessionOptions session_options(const SimulationRequest& request,
                                            const std::optional<std::string>& ptx) {
  sessions::SimSessionOptions options{
      .library = request.library.file,
      .source_name = request.source.name,
      .source_text = request.source.text,
      .replacement_ptx = ptx.value_or(request.library.ptx),
      .host_lines = request.library.host_lines,
      .instruction_limit = request.lesson.instruction_limit * (ptx ? kUnoptimisedSlowdown : 1),
      .banned_calls = request.applies_bans ? request.lesson.bans.calls : std::vector<std::string>(),
      .locates_leaks = request.lesson.is_lab,
      .jobs = request.jobs};
  if (request.python) {
    options.replacement_ptx.reset();
    options.python = request.python;
    options.arch = request.lesson.arch;
  }
  return options;
}

results::CodeReport simulate(const SimulationRequest& request) {
  sandbox::allowed_containment();  // Its trial run is made once here, and not in every worker.
  return results::code_report_from_json(
      sessions::run_in_worker([&] { return results::code_report_to_json(run_cases(request)); }));
}

}  // namespace warpschool::grading
