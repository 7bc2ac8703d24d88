#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "course/starters.h"
#include "report/json.h"
#include "report/terminal.h"
#include "study/watch_screen.h"
#include "support/errors.h"

namespace warpschool::cli {
namespace {

// A lesson whose own files are broken is not graded, and the others still are.
results::Scorecard check_one(const course::Course& course, const std::string& id,
                             const study::WorkChoice& choice,
                             const grading::CheckOptions& options) {
  try {
    return study::check_lesson(course, course.lesson(id), choice, options);
  } catch (const support::ToolError& error) {
    return {.lesson = id, .language = course.paths(id).language, .reason = error.what()};
  }
}

// It is optional, so it must not fail a check of the whole course.
bool is_unopened_lab(const course::Course& course, const std::string& id) try {
  return std::ranges::count(course.required_ids(), id) == 0 && !course::has_work(course.lesson(id));
} catch (const support::ToolError&) {
  return false;  // Its check reports that.
}

std::string next_step(const course::Course& course, const results::Scorecard& card) {
  if (card.practice || card.status == results::Status::kNotGraded) return "";
  if (card.status != results::Status::kFailed) {
    const std::optional<std::string> lab = study::next_lab(course, card.lesson);
    if (!lab || is_finished(course::Progress(course).standing(*lab))) return "";
    return fmt::format("  An optional lab follows: {} show {}\n", study::program_name(), *lab);
  }
  const std::string exercise =
      card.lesson + study::language_option(course, course.paths(card.lesson));
  if (!card.code_passed)
    return fmt::format("  For a hint: {} hint {}\n", study::program_name(), exercise);
  return fmt::format("  The code passes. For the questions: {} quiz {}\n", study::program_name(),
                     exercise);
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const study::WorkChoice choice = work_choice_of(arguments);
  const grading::CheckOptions options = check_options_of(arguments);
  std::vector<std::string> ids = lesson_ids_of(course, arguments);
  if (arguments.has("all") && choice.is_own())
    std::erase_if(ids, [&](const std::string& id) { return is_unopened_lab(course, id); });
  if (ids.size() > 1 && (choice.kernel || choice.answers)) {
    throw support::UsageError("--file and --answers need exactly one lesson");
  }
  if (std::ranges::any_of(ids, [&](const std::string& id) {
        return course.paths(id).language == results::Language::kTriton;
      }))
    offer_triton(course, arguments);
  ExitCode worst = ExitCode::kPassed;
  size_t passed = 0;
  for (const std::string& id : ids) {
    const results::Scorecard card = check_one(course, id, choice, options);
    if (arguments.has("json")) {
      fmt::print("{}\n", report::scorecard_to_json(card));
    } else {
      fmt::print("{}{}{}", id == ids.front() ? "" : "\n",
                 report::render_scorecard(card, study::output_style()),
                 choice.is_own() ? next_step(course, card) : "");
    }
    std::fflush(stdout);
    worst = std::max(worst, exit_code_of(card));
    passed += exit_code_of(card) == ExitCode::kPassed ? 1 : 0;
  }
  if (ids.size() > 2 && !arguments.has("json"))
    fmt::print("\n{} of {} lessons passed.\n", passed, ids.size());
  return worst;
}

const Registration kCheck({
    .name = "check",
    .words = "[LESSON...]",
    .summary = "Compile, test and score your work",
    .options = {{"all", "", "Check every lesson, and each lab that you have begun"},
                {"solution", "", "Check the solution instead; your progress does not change"},
                {"file", "F", "Check this kernel instead; your progress does not change"},
                {"answers", "F", "Grade this answers file instead"},
                {"backend", "NAME", "sim, gpu, or auto: the simulator, and a GPU if there is one"},
                {"seed", "N", "Use other random inputs and sizes"},
                {"practice", "", "Allow any edit, and give no score"},
                {"param", "NAME=N", "With --practice: run one case, of this size"},
                {"show-hidden", "", "Explain hidden cases too, if this course has them"},
                {"jobs", "N", "How many cores to use (default: all); the results are the same"},
                {"json", "", "Print one JSON object for each lesson"}},
    .examples = {"check 01", "check 01 --triton", "check --all --solution",
                 "check 02 --practice --param n=5"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
