#include <fmt/format.h>

#include "cli/context.h"
#include "course/answers.h"
#include "course/progress.h"
#include "study/submission.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

std::string standing_text(course::Standing standing) {
  if (standing == course::Standing::kPassed) return "passed";
  if (standing == course::Standing::kCodePassed) return "code passed";
  return standing == course::Standing::kFailed ? "not passed" : "this version is not checked";
}

void print_summary(const course::Course& course, const std::vector<std::string>& ids,
                   const std::string& student, bool only_that_language) {
  for (const std::string& id : ids) {
    const auto packed = study::exercises_to_submit(course, id, only_that_language);
    for (const course::LessonPaths& paths : packed) {
      const bool says_language = packed.size() > 1 || paths.language != results::Language::kCuda;
      fmt::print("  {:<20} {}{}\n", id,
                 standing_text(course::Progress(course.in(paths.language)).standing(id)),
                 says_language ? fmt::format(" ({})", title_of(paths.language)) : "");
    }
    const std::string warning = study::answers_warning(course.paths(id).answers(), student);
    if (!warning.empty())
      fmt::print("{}", report::wrap(support::printable(warning), "    warning: "));
  }
  if (student.empty()) {
    fmt::print("warning: there is no student id. For a class, run `{} id VALUE` first.\n",
               study::program_name());
  }
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const std::vector<std::string> ids = arguments.words.empty() ? all_lesson_ids(course, arguments)
                                                               : lesson_ids_of(course, arguments);
  if (ids.empty()) throw support::UsageError("this course has no lessons yet");
  const std::string student = course::student_id(course, ids.front());
  const bool only_that_language = named_language(arguments).has_value();
  const std::string zip = study::pack_submission(course, ids, student, only_that_language);
  fs::path output = arguments.value("output").value_or(study::submission_name(student));
  if (fs::is_directory(output)) output /= study::submission_name(student);
  const std::string shown = support::printable(output.string());
  if (fs::exists(output) && !confirm(arguments, fmt::format("Replace {}?", shown))) {
    return ExitCode::kNotPassed;
  }
  support::write_file_atomically(fs::absolute(output), zip);
  print_summary(course, ids, student, only_that_language);
  fmt::print("Packed {} into {}. Hand in that file.\n", support::counted(ids.size(), "lesson"),
             shown);
  return ExitCode::kPassed;
}

const Registration kSubmit({
    .name = "submit",
    .words = "[LESSON...]",
    .summary = "Put your work into one zip file, to hand in",
    .options = {{"output", "F", "Write this file instead of submission-ID.zip"}},
    .examples = {"submit", "submit 01 02 --output week1.zip"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
