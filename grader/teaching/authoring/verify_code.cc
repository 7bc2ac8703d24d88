#include <fmt/format.h>

#include <algorithm>

#include "course/course.h"
#include "course/solution.h"
#include "course/starters.h"
#include "grading/gpu_check.h"
#include "grading/grade.h"
#include "grading/kernel_check.h"
#include "report/wording.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/verify.h"

namespace warpschool::authoring {
namespace {

using grading::Backend;
using results::Finding;
using results::FindingKind;
using results::Scorecard;
using Problems = std::vector<std::string>;

std::string full_text(const Finding& finding) {
  const auto [message, notes, nudge] = report::worded(finding);
  return message + "\n" + support::join(notes, "\n") + "\n" + nudge;
}

void add_errors(const results::CodeReport& code, Problems& problems) {
  for (const Finding& finding : code.findings) {
    if (!finding.is_error()) continue;
    problems.push_back(fmt::format("got {} at line {}: {}", results::name_of(finding.kind),
                                   finding.line, support::trim(full_text(finding))));
  }
}

// The wrong fillings of these kinds are wrong on any machine. A GPU may hide all the others.
bool shows_on_a_gpu(const Scorecard& card) {
  return std::ranges::any_of(card.code.findings,
                             [](const Finding& finding) { return finding.index.has_value(); }) &&
         std::ranges::all_of(card.code.findings, [](const Finding& finding) {
           return finding.kind == FindingKind::kWrongResult;
         });
}

double code_points(const Scorecard& card) {
  double points = 0;
  for (const results::RubricRow& row : card.rows) points += row.is_code() ? row.points : 0;
  return course::as_points(points);
}

Problems point_problems(const Scorecard& card, const course::Variation& variation) {
  if (!variation.points || *variation.points == code_points(card)) return {};
  Problems problems = {
      fmt::format("solution.toml:{}: expected a score of {} for the code, and got {}",
                  variation.line, *variation.points, code_points(card))};
  for (const results::RubricRow& row : card.rows) {
    if (row.is_code())
      problems.push_back(
          fmt::format("{}: {}/{}, {}", row.id, row.points, row.max_points, row.answer));
  }
  add_errors(card.code, problems);
  return problems;
}

class Verifier {
 public:
  Verifier(const course::Lesson& lesson, const fs::path& cache_dir, Backend backend)
      : lesson_(lesson),
        cache_dir_(cache_dir),
        options_{.backend = backend, .time = false, .show_hidden = true} {}

  Problems starter_fails() const {
    const Scorecard card = check(course::load_starters(lesson_).current.source.plain());
    if (card.code_passed) return {"the starter passes as it is"};
    if (lesson_.is_lab && code_points(card) > 0) {
      return {fmt::format("the starter gets a score of {} as it is; give those groups `needs`",
                          code_points(card))};
    }
    if (!results::has_error(card.code.findings, FindingKind::kCompileError) &&
        !results::has_error(card.code.findings, FindingKind::kBanned)) {
      return {};
    }
    Problems problems;
    add_errors(card.code, problems);
    return problems;
  }

  Problems gets_full_marks(const course::MarkedSource& kernel) const {
    const Scorecard card =
        check(kernel.is_python() ? support::read_file(lesson_.paths.solution_kernel())
                                 : kernel.with_marks());
    Problems problems = pass_problems(card);
    for (const results::RubricRow& row : card.rows) {
      const bool marked_by_a_person = row.state == (row.is_code() ? results::RowState::kUnmarked
                                                                  : results::RowState::kUnanswered);
      if (card.code_passed && row.points < row.max_points && !marked_by_a_person) {
        problems.push_back(fmt::format("{} gets {} of {}: {}", row.id, row.points, row.max_points,
                                       support::join(row.feedback, " ")));
      }
    }
    for (const Finding& finding : card.code.findings) {
      if (!finding.is_error())
        problems.push_back(
            fmt::format("a warning at line {}: {}", finding.line, report::worded(finding.message)));
    }
    return problems;
  }

  Problems passes(const std::string& source) const { return pass_problems(check(source)); }

  Problems earns_a_part(const std::string& source, const course::Variation& variation) const {
    const Scorecard card = check(source);
    if (Problems problems = point_problems(card, variation); !problems.empty()) return problems;
    if (card.code_passed) return {"it gets full marks, so it belongs under [[right]]"};
    if (card.status == results::Status::kPassed) return {};
    return {
        fmt::format("a plain solution must pass, and this one gets {} where the pass mark is {}",
                    card.score.value_or(0), card.pass_mark)};
  }

  // The solution's fillings in an older starter stand for work that a student finished on it.
  Problems old_work_warnings(const course::Starter& older,
                             const course::MarkedSource& kernel) const {
    course::Fillings fillings;
    for (const course::Span& span : kernel.spans) {
      if (span.editable()) fillings[span.name] = span.text;
    }
    for (const course::Span& span : older.source.spans) {
      if (span.editable() && !fillings.contains(span.name))
        return {fmt::format("this cannot be tried: the solution no longer has `{}`", span.name)};
    }
    try {
      return passes(course::Starter{older.version, older.source.filled(fillings)}.exercise_text(
          lesson_.id()));
    } catch (const support::ToolError& error) {
      return {error.what()};
    }
  }

  Problems fails_as_stated(const std::string& source, const course::Variation& variation,
                           bool first_error_only) const {
    const Scorecard card = check(source, lesson_.is_lab && !variation.points);
    std::vector<Finding> errors = card.code.findings;
    // A filling that edits a guard is there for the damage, which is shown after the veto.
    std::erase_if(errors, [&](const Finding& finding) {
      return !finding.is_error() || (!card.vetoes.empty() && finding.kind != variation.kind &&
                                     finding.kind == FindingKind::kEditOutsideBlank);
    });
    if (first_error_only && !errors.empty()) errors.resize(1);
    const bool found = std::ranges::any_of(errors, [&](const Finding& finding) {
      return finding.kind == variation.kind &&
             full_text(finding).find(variation.says) != std::string::npos;
    });
    if (Problems problems = point_problems(card, variation); found && !problems.empty())
      return problems;
    if (found)
      return options_.backend == Backend::kGpu && variation.on_gpu ? gpu_agrees(card) : Problems();
    Problems problems = {
        fmt::format("solution.toml:{}: expected {}{}{}", variation.line,
                    results::name_of(variation.kind.value_or(FindingKind::kCrash)),
                    variation.says.empty() ? "" : " saying \"" + variation.says + "\"",
                    card.code_passed   ? ", but it passes"
                    : first_error_only ? " as the first error"
                                       : "")};
    add_errors(card.code, problems);
    return problems;
  }

 private:
  Scorecard check(const std::string& source, bool stop_at_first_error = false) const {
    grading::CheckOptions options = options_;
    options.stop_at_first_error = stop_at_first_error;
    Scorecard card =
        grading::grade(lesson_, {{course::shown_path(lesson_.paths.solution_kernel()), source}},
                       cache_dir_, options);
    if (card.status == results::Status::kNotGraded) {
      Problems causes = {card.reason};
      add_errors(card.code, causes);
      throw support::ToolError(support::join(causes, "\n"));
    }
    return card;
  }

  Problems pass_problems(const Scorecard& card) const {
    Problems problems;
    add_errors(card.code, problems);
    if (card.code_passed && options_.backend == Backend::kGpu &&
        card.code.evidence != results::Evidence::kGpu) {
      problems.push_back("it did not run on the GPU: " + support::join(card.code.notices, " "));
    }
    return problems;
  }

  // A check never takes failing code to the card, so this does.
  Problems gpu_agrees(const Scorecard& card) const {
    // Hidden cases stay off the card.
    if (!shows_on_a_gpu(card) || std::ranges::all_of(card.code.cases, &results::CaseResult::passed))
      return {};
    const toolchain::Toolchain toolchain(cache_dir_);
    toolchain::Compilation plugin = grading::start_plugin(lesson_, toolchain);
    results::CodeReport on_gpu{.cases = card.code.cases};
    grading::check_on_gpu({lesson_, toolchain, grading::compiled_source(lesson_, card),
                           grading::finish_plugin(plugin), lesson_.cases(options_.seed), options_},
                          on_gpu);
    if (on_gpu.evidence != results::Evidence::kGpu)
      return {"it did not run on the GPU: " + support::join(on_gpu.notices, " ")};
    if (results::has_error(on_gpu.findings)) return {};
    return {"the simulator finds a wrong result, and the GPU does not"};
  }

  const course::Lesson& lesson_;
  const fs::path& cache_dir_;
  grading::CheckOptions options_;
};

}  // namespace

void verify_code(const course::Lesson& lesson, const fs::path& cache_dir, Backend backend,
                 const VerificationSink& sink) {
  const Verifier verifier(lesson, cache_dir, backend);
  sink({"starter does not pass", verifier.starter_fails()});
  const std::optional<course::Solution> solution = course::load_solution(lesson);
  if (!solution) return;
  const Verification full_marks{"solution gets full marks",
                                verifier.gets_full_marks(solution->kernel)};
  sink(full_marks);
  if (!full_marks.problems.empty()) return;
  if (lesson.rubric.has_hidden_rows() && !fs::exists(lesson.paths.hidden_cases()))
    return sink(
        {"the other files", {}, {"they are not tried, because the hidden cases are absent"}});
  for (const course::Starter& older : course::load_starters(lesson).older) {
    if (lesson.is_lab) break;
    sink({fmt::format("work finished on version {} still passes", older.version),
          {},
          verifier.old_work_warnings(older, solution->kernel)});
  }
  for (const course::Variation& plain : solution->plain)
    sink(
        {"plain: " + plain.name, verifier.earns_a_part(plain.applied_to(solution->kernel), plain)});
  for (const course::Variation& wrong : solution->wrong) {
    sink({"wrong: " + wrong.name, verifier.fails_as_stated(wrong.applied_to(solution->kernel),
                                                           wrong, solution->is_strict)});
  }
  for (const course::Variation& right : solution->right) {
    sink({"right: " + right.name, verifier.passes(right.applied_to(solution->kernel))});
  }
}

}  // namespace warpschool::authoring
