#include "cli/context.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iostream>

#include "course/progress.h"
#include "support/cores.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

using support::UsageError;

results::Param param_in(const std::string& text) {
  const size_t equals = text.find('=');
  results::Param param{text.substr(0, equals)};
  const char* const end = text.data() + text.size();
  if (equals == std::string::npos || equals + 1 == text.size() ||
      std::from_chars(text.data() + equals + 1, end, param.value).ptr != end) {
    throw UsageError(fmt::format("--param takes NAME=NUMBER, such as n=1000, not `{}`", text));
  }
  return param;
}

std::vector<std::string> in_named_language(const course::Course& course,
                                           std::vector<std::string> ids,
                                           const Arguments& arguments) {
  std::erase_if(ids,
                [&](const std::string& id) { return !has_named_language(course, id, arguments); });
  return ids;
}

std::string current_lesson(const course::Course& course, const Arguments& arguments) {
  if (course.lesson_ids().empty()) throw UsageError("this course has no lessons yet");
  const std::vector<std::string> ids = in_named_language(course, course.required_ids(), arguments);
  if (ids.empty()) throw UsageError("no lesson of this course has an exercise in Triton");
  const course::Progress progress(course);
  const auto open = std::ranges::find_if(
      ids, [&](const std::string& id) { return !is_finished(progress.standing(id)); });
  return open == ids.end() ? ids.back() : *open;
}

}  // namespace

course::Course course_of(const Arguments& arguments) {
  return course::Course::locate(arguments.value("course"));
}

course::Course learners_course(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  const std::optional<results::Language> named = named_language(arguments);
  return course.in(named ? *named : course::chosen_language(course));
}

std::vector<std::string> all_lesson_ids(const course::Course& course, const Arguments& arguments) {
  std::vector<std::string> ids = in_named_language(course, course.lesson_ids(), arguments);
  if (ids.empty() && !course.lesson_ids().empty())
    throw UsageError("no lesson of this course has an exercise in Triton");
  return ids;
}

course::Lesson lesson_of(const course::Course& course, const Arguments& arguments) {
  if (arguments.words.size() > 1) {
    throw UsageError("name one lesson, not " + support::join(arguments.words, " and "));
  }
  // To `quiz`, --all means every question.
  Arguments one = arguments;
  one.options.erase("all");
  return course.lesson(lesson_ids_of(course, one).front());
}

std::vector<std::string> lesson_ids_of(const course::Course& course, const Arguments& arguments) {
  if (arguments.has("all")) {
    if (!arguments.words.empty()) throw UsageError("give --all or name lessons, not both");
    return all_lesson_ids(course, arguments);
  }
  if (arguments.words.empty()) return {current_lesson(course, arguments)};
  std::vector<std::string> ids;
  for (const std::string& word : arguments.words) {
    require_named_language(course, course.resolve(word), arguments);
    if (std::ranges::count(ids, course.resolve(word)) == 0) ids.push_back(course.resolve(word));
  }
  return ids;
}

study::WorkChoice work_choice_of(const Arguments& arguments) {
  study::WorkChoice choice{arguments.has("solution"), arguments.value("file"),
                           arguments.value("answers")};
  if (choice.solution && choice.kernel) throw UsageError("give --solution or --file, not both");
  return choice;
}

grading::Backend backend_of(const Arguments& arguments, const std::string& fallback) {
  const std::string name = arguments.value("backend").value_or(fallback);
  if (const auto backend = grading::backend_named(name)) return *backend;
  throw UsageError(fmt::format("--backend takes auto, sim or gpu, not `{}`", name));
}

results::Params params_of(const Arguments& arguments) {
  results::Params params;
  for (const std::string& text : arguments.values("param")) params.push_back(param_in(text));
  return params;
}

unsigned jobs_of(const Arguments& arguments) {
  constexpr int64_t kMostJobs = 256;
  return std::min(arguments.integer("jobs", 1).value_or(support::usable_cores()), kMostJobs);
}

grading::CheckOptions check_options_of(const Arguments& arguments) {
  grading::CheckOptions options{.backend = backend_of(arguments),
                                .practice = arguments.has("practice"),
                                .params = params_of(arguments),
                                .show_hidden = arguments.has("show-hidden")};
  options.jobs = jobs_of(arguments);
  if (const auto seed = arguments.integer("seed")) options.seed = static_cast<uint64_t>(*seed);
  if (!options.params.empty() && !options.practice) throw UsageError("--param needs --practice");
  return options;
}

ExitCode exit_code_of(const results::Scorecard& card) {
  if (card.status == results::Status::kNotGraded) return ExitCode::kNotGraded;
  const bool passed = card.practice ? card.code_passed : card.status == results::Status::kPassed;
  return passed ? ExitCode::kPassed : ExitCode::kNotPassed;
}

bool confirm(const Arguments& arguments, const std::string& question) {
  if (arguments.has("yes")) return true;
  if (!study::is_interactive()) {
    std::fflush(stdout);
    fmt::print(stderr, "{} Add --yes to confirm.\n", question);
    return false;
  }
  fmt::print("{} [y/N] ", question);
  std::fflush(stdout);
  std::string reply;
  std::getline(std::cin, reply);
  return support::lowercase(support::trim(reply)).starts_with('y');
}

}  // namespace warpschool::cli
