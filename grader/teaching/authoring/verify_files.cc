#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "course/course.h"
#include "course/hidden_cases.h"
#include "course/keys.h"
#include "course/solution.h"
#include "course/starters.h"
#include "course/toml.h"
#include "support/text.h"
#include "teaching/authoring/edition.h"
#include "teaching/authoring/verify.h"

namespace warpschool::authoring {
namespace {

using course::QuestionKind;
using Problems = std::vector<std::string>;

constexpr size_t kHintsBeforeTheLast = 3;
constexpr size_t kFewestWrong = 4;
constexpr size_t kFewestRight = 2;

Problems text_problems(const course::Lesson& lesson) {
  const std::optional<std::string> text = support::read_file_if_present(lesson.paths.text());
  if (!text || support::trim(*text).empty()) return {"README.md is missing or empty"};
  Problems problems;
  int number = 0;
  bool in_code = false;
  for (const std::string& line : support::split_lines(*text)) {
    ++number;
    in_code = in_code != line.starts_with("```");
    for (size_t at = 0; !in_code && (at = line.find("](", at)) != std::string::npos;) {
      const bool quoted =
          std::count(line.begin(), line.begin() + static_cast<ptrdiff_t>(at), '`') % 2 == 1;
      at += 2;
      const std::string target = line.substr(at, line.find_first_of(")# ", at) - at);
      if (quoted || target.find(':') != std::string::npos ||
          fs::exists(lesson.paths.lesson_dir() / target))
        continue;
      problems.push_back(fmt::format("README.md:{}: the link to {} leads nowhere", number, target));
    }
  }
  return problems;
}

Problems hint_problems(const course::Lesson& lesson,
                       const std::optional<course::Solution>& solution) {
  Problems problems;
  if (lesson.hints.size() != kHintsBeforeTheLast || std::ranges::count(lesson.hints, "") > 0) {
    problems.emplace_back(
        "lesson.toml needs three `hints`: where to look, what to try, and a key part of the code");
  }
  if (solution && solution->hint.empty())
    problems.emplace_back("solution.toml needs the last `hint`, the full answer");
  return problems;
}

Problems starter_problems(const course::Lesson& lesson) {
  Problems problems;
  if (!course::load_starters(lesson).recorded)
    problems.emplace_back("the starter is out of date; run `verify --fix`");
  for (const fs::path& path : {lesson.paths.kernel(), lesson.paths.answers()}) {
    if (!fs::exists(path))
      problems.push_back(fmt::format("exercises/{}/{} is missing; run `verify --fix`", lesson.id(),
                                     path.filename().string()));
  }
  return problems;
}

// What becomes of work that students have finished on each older starter.
Problems older_starter_warnings(const course::Starters& starters) {
  Problems warnings;
  for (const course::Starter& older : starters.older) {
    const std::vector<std::string> entries = starters.entries_new_since(older);
    const std::vector<std::string> spans = starters.spans_new_since(older);
    if (starters.is_lab && !entries.empty()) {
      warnings.push_back(
          fmt::format("version {} lacks `{}` as it is now, so work finished on it gets no mark "
                      "until the student "
                      "updates it",
                      older.version, entries[0]));
    }
    if (spans.empty()) continue;
    warnings.push_back(fmt::format(
        "version {} lacks `{}`, so work finished on it {}", older.version,
        support::join(spans, "`, `"),
        entries.empty() ? "is graded as it is, without that"
                        : fmt::format("gets no mark if the cases call the new `{}`", entries[0])));
  }
  return warnings;
}

// Every variant must have an answer that can be typed, and that no trap shadows.
void add_variant_problems(const course::Question& question, const course::Key& key,
                          Problems& problems) {
  for (const results::Params& variant : course::all_variants(question)) {
    for (const auto& [letter, why] : key.why_not) course::expand(why, variant);
    course::expand(key.otherwise, variant);
    if (question.kind != QuestionKind::kNumber) continue;
    const double answer = key.number.evaluate(variant);
    const std::string where = fmt::format("{}, with {}", question.id, results::to_string(variant));
    if (!std::isfinite(answer) || (!question.decimals && answer != std::round(answer))) {
      problems.push_back(fmt::format(
          "{}: the answer is {}; make it whole, or set `decimals = true`", where, answer));
      return;
    }
    for (const course::Trap& trap : key.traps) {
      course::expand(trap.why, variant);
      if (std::abs(trap.answer.evaluate(variant) - answer) > key.tolerance * std::abs(answer))
        continue;
      problems.push_back(
          fmt::format("{}: the trap `{}` gives the right answer", where, trap.answer.text));
      return;
    }
  }
}

void add_key_problems(const course::Question& question, const course::Key& key,
                      Problems& problems) {
  for (const course::Options* options : {&question.options, &question.reasons}) {
    for (const auto& [letter, text] : *options) {
      const bool right = letter == key.because || std::ranges::count(key.letters, letter) > 0;
      if (!right && !key.why_not.contains(letter))
        problems.push_back(fmt::format("{}: `why_not` has no entry for {}", question.id, letter));
    }
  }
  if (question.kind == QuestionKind::kChain && std::ranges::is_sorted(key.letters)) {
    problems.push_back(question.id +
                       ": the true steps are listed in their right order; shuffle them");
  }
  if (question.kind != QuestionKind::kChoice && key.otherwise.text.empty()) {
    problems.push_back(question.id +
                       ": `otherwise` is missing, so some wrong answers would get no reason");
  }
  add_variant_problems(question, key, problems);
}

Problems question_problems(const course::Lesson& lesson,
                           const std::optional<course::Solution>& solution) {
  const std::optional<course::Keys> keys = course::load_keys(lesson);
  if (solution && !keys) return {"keys.toml is missing"};
  Problems problems;
  for (const course::Question& question : lesson.questions) {
    if (question.kind == QuestionKind::kText) continue;
    if (keys) add_key_problems(question, keys->at(question.id), problems);
    if (!solution) continue;
    if (solution->model_answers.contains(question.id)) {
      course::expand(solution->model_answers.at(question.id), course::variant_of(question, "", ""));
    } else {
      problems.push_back(question.id + ": solution.toml has no model answer");
    }
  }
  return problems;
}

Problems variation_problems(const course::Solution& solution) {
  if (solution.wrong.size() >= kFewestWrong && solution.right.size() >= kFewestRight) return {};
  return {fmt::format("solution.toml needs {} [[wrong]] and {} [[right]] tables, and has {} and {}",
                      kFewestWrong, kFewestRight, solution.wrong.size(), solution.right.size())};
}

std::string mistakes_heading(const course::Lesson& lesson) {
  return lesson.is_triton() ? "Common mistakes in Triton" : "Common mistakes";
}

// The first cells of the table under that heading.
std::vector<std::string> common_mistakes(const course::Lesson& lesson) {
  constexpr int kHeaderRows = 2;
  std::vector<std::string> mistakes;
  bool inside = false;
  int rows = 0;
  for (const std::string& line :
       support::split_lines(support::read_file_if_present(lesson.paths.text()).value_or(""))) {
    if (line.starts_with('#'))
      inside = support::trim(line).ends_with("# " + mistakes_heading(lesson));
    if (!inside || !line.starts_with('|') || ++rows <= kHeaderRows) continue;
    size_t end = 1;
    while (end < line.size() && (line[end] != '|' || line[end - 1] == '\\')) ++end;
    mistakes.emplace_back(support::trim(std::string_view(line).substr(1, end - 1)));
  }
  return mistakes;
}

Problems mistake_problems(const course::Lesson& lesson, const course::Solution& solution) {
  const std::vector<std::string> mistakes = common_mistakes(lesson);
  Problems problems;
  for (const std::string& mistake : mistakes) {
    if (std::ranges::count(solution.wrong, mistake, &course::Variation::mistake) > 0) continue;
    problems.push_back(fmt::format("solution.toml needs a [[wrong]] table with mistake = {}",
                                   course::toml_string(mistake)));
  }
  for (const course::Variation& wrong : solution.wrong) {
    if (wrong.mistake.empty() || std::ranges::count(mistakes, wrong.mistake) > 0) continue;
    problems.push_back(fmt::format("solution.toml:{}: no row of \"{}\" in README.md begins with {}",
                                   wrong.line, mistakes_heading(lesson),
                                   course::toml_string(wrong.mistake)));
  }
  return problems;
}

Problems lab_problems(const course::Lesson& lesson, const course::Solution& solution) {
  if (!lesson.rubric.has_groups || !solution.plain.empty()) return {};
  return {"solution.toml needs a [[plain]] solution, which passes with a part of the points"};
}

Problems place_warnings(const course::Lesson& lesson) {
  const std::string before = course::lesson_before_lab(lesson.paths).value_or("");
  if (before.empty() || fs::exists(course::LessonPaths{lesson.paths.root, before}.definition()))
    return {};
  return {fmt::format("`after` names {}, and this course has no lesson with that id", before)};
}

Problems hidden_problems(const course::Lesson& lesson) {
  if (course::load_hidden_cases(lesson) || !lesson.rubric.has_hidden_rows()) return {};
  return {fmt::format("a group is hidden, and solutions/{}/hidden.toml is missing", lesson.id())};
}

Problems ceiling_warnings(const course::Lesson& lesson) {
  bool limits_span = false;
  for (const course::Budget& budget : lesson.budgets) {
    budget.measure.evaluate([&](const std::string& name, const std::string& /*argument*/) {
      limits_span |= name == "span" && budget.at_most;
      return std::optional(1.0);
    });
  }
  if (limits_span) return {};
  return {
      "lesson.toml has no limit on span, so one thread that does the whole job would pass.\n"
      "Add a [[budgets]] table with measure = \"span\" and an `at_most`."};
}

}  // namespace

void verify_files(const course::Lesson& lesson, const VerificationSink& sink) {
  const std::optional<course::Solution> solution = course::load_solution(lesson);
  sink({"text and links", text_problems(lesson)});
  sink({"hints", hint_problems(lesson, solution)});
  sink({"questions", question_problems(lesson, solution)});
  sink({"starter is current", starter_problems(lesson)});
  if (const course::Starters starters = course::load_starters(lesson); !starters.older.empty())
    sink({"older starters", {}, older_starter_warnings(starters)});
  if (solution) sink({"enough wrong and right code", variation_problems(*solution)});
  if (solution && solution->is_strict)
    sink({"common mistakes", mistake_problems(lesson, *solution)});
  if (solution && lesson.is_lab)
    sink({"a plain solution, and a place in the course", lab_problems(lesson, *solution),
          place_warnings(lesson)});
  // No published edition has them, even with its solutions.
  if (solution && lesson.rubric.has_hidden_rows() && !fs::exists(lesson.paths.root / kEditionFile))
    sink({"hidden cases", hidden_problems(lesson)});
  sink({"limit on span", {}, ceiling_warnings(lesson)});
}

}  // namespace warpschool::authoring
