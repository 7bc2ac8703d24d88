#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "course/answers.h"
#include "course/starters.h"
#include "course/work_files.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

struct FreshFile {
  fs::path path;
  std::string text;
};

std::vector<FreshFile> fresh_files(const course::Course& course, const course::Lesson& lesson,
                                   const std::optional<std::string>& only) {
  if (only && only != "kernel" && only != "answers") {
    throw support::UsageError(fmt::format("--only takes kernel or answers, not `{}`", *only));
  }
  std::vector<FreshFile> files;
  if (only != "answers") {
    files.push_back(
        {lesson.paths.kernel(), course::load_starters(lesson).current.exercise_text(lesson.id())});
  }
  // The answers serve both languages, so starting one afresh must not undo the other.
  const auto is_other_work = [&](const course::LessonPaths& paths) {
    return paths.language != lesson.language() && course::has_work(course::load_lesson(paths));
  };
  if (only == "answers" ||
      (!only && (!fs::exists(lesson.paths.answers()) ||
                 std::ranges::none_of(course.exercises(lesson.id()), is_other_work)))) {
    files.push_back(
        {lesson.paths.answers(),
         course::with_answer_value(
             course::blank_answer_sheet(course.in(results::Language::kCuda).lesson(lesson.id())),
             "", "", "student", course::student_id(course, lesson.id()))});
  }
  return files;
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  std::vector<FreshFile> files = fresh_files(course, lesson, arguments.value("only"));
  std::erase_if(files,
                [](const FreshFile& file) { return course::read_work(file.path) == file.text; });
  if (files.empty()) {
    fmt::print("There is nothing to reset in {}.\n", lesson.id());
    return ExitCode::kPassed;
  }
  // Someone who has lost one file wants that back, and not to lose the other.
  const auto is_present = [](const FreshFile& file) { return fs::exists(file.path); };
  if (!std::ranges::all_of(files, is_present)) {
    std::erase_if(files, is_present);
  } else {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const FreshFile& file : files) names.push_back(file.path.filename());
    if (!confirm(arguments, fmt::format("Reset {} of {}? A backup is kept.",
                                        support::join(names, " and "), lesson.id()))) {
      return ExitCode::kNotPassed;
    }
  }
  for (const FreshFile& file : files) {
    const std::string kept =
        is_present(file) ? "\n  Your file is kept as " +
                               course::shown_path(study::back_up(course, lesson.id(), file.path))
                         : "";
    course::save_work(course, file.path, file.text);
    fmt::print("Reset {}{}\n", course::shown_path(file.path), kept);
  }
  return ExitCode::kPassed;
}

const Registration kReset({
    .name = "reset",
    .words = "[LESSON]",
    .summary = "Start a lesson again, and keep a backup",
    .options = {{"only", "PART", "Reset only the kernel or the answers"}},
    .examples = {"reset 01", "reset 01 --only kernel --yes"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
