#include "grading/simulation.h"

#include <algorithm>
#include <set>

#include "execution/sessions/worker.h"
#include "grading/budgets.h"
#include "grading/case_runner.h"
#include "grading/code_check.h"
#include "grading/finding_fold.h"
#include "grading/reruns.h"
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

class Simulation {
 public:
  explicit Simulation(const SimulationRequest& request)
      : request_(request), plugin_(request.plugin), fold_(request.source.name) {}

  results::CodeReport run() {
    report_.evidence = results::Evidence::kSimulator;
    const std::vector<course::Case>& cases = request_.cases;
    for (const course::Case& test : cases)
      report_.cases.push_back({test.name, test.params, test.row});
    // A row is all or nothing, so once it is lost, no long run in it would tell anything new.
    for (size_t i = 0; i < cases.size(); ++i) {
      if (!cases[i].costly && !timed_out_.contains(cases[i].row)) run_optimised(i);
    }
    for (const Rerun& rerun : plan_.reruns()) {
      if (!lost_.contains(cases[rerun.index].row)) run_again(rerun);
    }
    for (size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].costly && !lost_.contains(cases[i].row)) run_optimised(i);
    }
    session_.reset();
    for (size_t i = 0; i < request_.cases.size(); ++i) {
      if (request_.cases[i].debug && report_.cases[i].passed)
        report_.cases[i].passed = run_unoptimised(request_.cases[i]);
    }
    report_.findings = fold_.findings();
    return report_;
  }

 private:
  CaseRun execute(const course::Case& test, const std::optional<std::string>& ptx,
                  Conditions conditions = {}) {
    if (!session_ || !session_->usable()) {
      session_.reset();
      session_ = sessions::open_sim_session(session_options(request_, ptx));
    }
    return run_case(plugin_, *session_,
                    {.params = test.params, .seed = request_.seed, .conditions = conditions});
  }

  void run_optimised(size_t index) {
    const course::Case& test = request_.cases[index];
    CaseRun run = execute(test, std::nullopt);
    if (run.passed()) measure(test, run.execution);
    if (results::has_error(run.execution.findings, FindingKind::kTimeout))
      timed_out_.insert(test.row);
    fold_.add(run.execution.findings, test.params);
    if (index == 0 || (!run.passed() && !shows_failure_)) show(test, run);
    report_.cases[index].ran = true;
    report_.cases[index].passed = run.passed();
    if (run.passed()) {
      plan_.add(index, test.row, run);
    } else {
      lost_.insert(test.row);
    }
  }

  void run_again(const Rerun& rerun) {
    const course::Case& test = request_.cases[rerun.index];
    if (execute(test, std::nullopt, rerun.conditions).passed()) return;
    // The code may keep state from case to case, so only a run after the same cases is proof.
    session_.reset();
    for (size_t i = 0; i < rerun.index; ++i) {
      if (report_.cases[i].ran) execute(request_.cases[i], std::nullopt);
    }
    const CaseRun run = execute(test, std::nullopt, rerun.conditions);
    if (run.passed()) return;
    fold_.add(explain_rerun(rerun, run), test.params);
    if (!shows_failure_) show(test, run);
    report_.cases[rerun.index].passed = false;
    lost_.insert(test.row);
  }

  bool run_unoptimised(const course::Case& test) {
    if (!request_.debug->succeeded()) {
      fold_.add(as_unsupported(request_.debug->findings, FindingKind::kCompileError), test.params,
                say<"case.debug_stopped">());
      return false;
    }
    const CaseRun run = execute(test, request_.debug->ptx);
    if (run.passed()) return true;
    // The optimised code has run to its end, so running out of steps is not the student's doing.
    const std::vector<Finding> findings =
        as_unsupported(run.execution.findings, FindingKind::kTimeout);
    fold_.add(findings, test.params,
              only_unsupported(findings) ? say<"case.debug_stopped">() : say<"case.debug_only">());
    if (!shows_failure_) show(test, run);
    return false;
  }

  void measure(const course::Case& test, results::Execution& execution) {
    const Measures measures(execution, test.params, &request_.library.kernels);
    for (const course::Budget& budget : request_.lesson.budgets) {
      if (!budget.applies_to(test)) continue;
      BudgetVerdict verdict = apply_budget(budget, execution, test.params, measures);
      report_.budgets.push_back(verdict.result);
      if (verdict.finding) execution.findings.push_back(std::move(*verdict.finding));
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

  const SimulationRequest& request_;
  Plugin plugin_;
  FindingFold fold_;
  std::unique_ptr<sessions::Session> session_;
  results::CodeReport report_;
  RerunPlan plan_;
  std::set<results::CaseRow> lost_;
  std::set<results::CaseRow> timed_out_;
  bool shows_failure_ = false;
};

}  // namespace

sessions::SimSessionOptions session_options(const SimulationRequest& request,
                                            const std::optional<std::string>& ptx) {
  return {.library = request.library.file,
          .source_name = request.source.name,
          .source_text = request.source.text,
          .replacement_ptx = ptx.value_or(request.library.ptx),
          .host_lines = request.library.host_lines,
          .instruction_limit = request.lesson.instruction_limit * (ptx ? kUnoptimisedSlowdown : 1),
          .record_accesses = request.record_launches};
}

results::CodeReport simulate(const SimulationRequest& request) {
  return results::code_report_from_json(sessions::run_in_worker(
      [&] { return results::code_report_to_json(Simulation(request).run()); }));
}

}  // namespace warpschool::grading
