#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "cli/context.h"
#include "cli/help.h"
#include "course/answers.h"
#include "course/progress.h"
#include "course/run_records.h"
#include "course/toml.h"
#include "results/json.h"
#include "support/encoding.h"
#include "support/text.h"
#include "teaching/authoring/zip.h"

namespace warpschool::cli {
namespace {

constexpr int kSchema = 1;

std::vector<authoring::ZipEntry> entries_of(const course::Course& course,
                                            const std::vector<std::string>& ids,
                                            const std::string& student) {
  const nlohmann::json manifest = {{"schema", kSchema}, {"student", student}, {"lessons", ids}};
  std::vector<authoring::ZipEntry> entries = {
      {"submission.json", results::dump(manifest, 2) + "\n"}};
  for (const std::string& id : ids) {
    for (const fs::path& file : {course.paths(id).kernel(), course.paths(id).answers()}) {
      const std::optional<std::string> bytes = support::read_file_if_present(file);
      if (!bytes) {
        throw support::UsageError(fmt::format("there is no file {}; `{} reset {}` brings it back",
                                              course::shown_path(file), program_name(), id));
      }
      entries.push_back({file.lexically_relative(course.root()), *bytes});
    }
  }
  if (!course::load_run_records(course.state_dir()).empty()) {
    entries.push_back(
        {"runs.json", support::read_file(course::run_records_path(course.state_dir()))});
  }
  return entries;
}

std::string default_name(std::string student) {
  std::ranges::replace_if(
      student, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '-');
  return student.empty() ? "submission.zip" : "submission-" + student + ".zip";
}

std::string standing_text(course::Standing standing) {
  if (standing == course::Standing::kPassed) return "passed";
  if (standing == course::Standing::kCodePassed) return "code passed";
  return standing == course::Standing::kFailed ? "not passed" : "not checked as it is now";
}

// What would cost marks without showing in the lesson's standing.
std::string warning_for(const fs::path& answers, const std::string& student) {
  try {
    const std::string id =
        course::parse_answer_sheet(support::read_file(answers), course::shown_path(answers))
            .student;
    if (id == student) return "";
    return fmt::format("its answers have {}; run `{} id {}`", id.empty() ? "no id" : "the id " + id,
                       program_name(), student);
  } catch (const course::FileError& error) {
    return error.what();
  }
}

void print_summary(const course::Course& course, const std::vector<std::string>& ids,
                   const std::string& student) {
  const course::Progress progress(course);
  for (const std::string& id : ids) {
    fmt::print("  {:<20} {}\n", id, standing_text(progress.standing(id)));
    const std::string warning = warning_for(course.paths(id).answers(), student);
    if (!warning.empty())
      fmt::print("{}", report::wrap(support::printable(warning), "    warning: "));
  }
  if (student.empty()) {
    fmt::print("warning: there is no student id. For a class, run `{} id VALUE` first.\n",
               program_name());
  }
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  const std::vector<std::string> ids =
      arguments.words.empty() ? course.lesson_ids() : lesson_ids_of(course, arguments);
  if (ids.empty()) throw support::UsageError("this course has no lessons yet");
  const std::string student = course::student_id(course, ids.front());
  const std::string zip = authoring::zip_of(entries_of(course, ids, student));
  fs::path output = arguments.value("output").value_or(default_name(student));
  if (fs::is_directory(output)) output /= default_name(student);
  const std::string shown = support::printable(output.string());
  if (fs::exists(output) && !confirm(arguments, fmt::format("Replace {}?", shown))) {
    return ExitCode::kNotPassed;
  }
  support::write_file_atomically(fs::absolute(output), zip);
  print_summary(course, ids, student);
  fmt::print("Packed {} into {}. Hand in that file.\n", support::counted(ids.size(), "lesson"),
             shown);
  return ExitCode::kPassed;
}

const Registration kSubmit({
    .name = "submit",
    .words = "[LESSON...]",
    .summary = "Pack your work into one zip file, to hand in",
    .options = {{"output", "F", "Write this file instead of submission-ID.zip"}},
    .examples = {"submit", "submit 01 02 --output week1.zip"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
