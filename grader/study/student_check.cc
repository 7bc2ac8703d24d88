#include "study/student_check.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "course/answers.h"
#include "course/progress.h"
#include "course/solution_branch.h"
#include "course/toml.h"
#include "course/work_files.h"
#include "grading/writeup.h"
#include "study/console.h"
#include "support/text.h"

namespace warpschool::study {
namespace {

using course::shown_path;
using support::shell_word;
using support::UsageError;

grading::NamedFile read_named(const fs::path& path, const std::string& advice) {
  if (!fs::is_regular_file(path))
    throw UsageError(fmt::format("there is no file {}{}", shown_path(path), advice));
  return {shown_path(path), course::read_work(path).value_or("")};
}

// The check moves work into a newer starter only where that costs no points.
void keep_moved_work(const course::Course& course, const course::Lesson& lesson,
                     const results::Scorecard& card, grading::NamedFile& kernel) {
  const fs::path path = lesson.paths.kernel();
  if (card.source.empty() || card.source == course::decode_kernel(kernel.bytes)) return;
  if (course::read_work(path) != kernel.bytes) return;  // It was saved again during the check.
  const fs::path backup = back_up(course, lesson.id(), path);
  course::save_work(course, path, card.source);
  kernel.bytes = card.source;
  fmt::print(stderr,
             "note: the starter has changed, and your work was moved into the new one.\n      The "
             "old file is {}\n",
             shown_path(backup));
}

// A lesson that arrived after `id` was run has no id yet.
void carry_over_student_id(const course::Course& course, const course::Lesson& lesson) {
  const std::optional<std::string> bytes = course::read_work(lesson.paths.answers());
  try {
    if (!bytes || !course::parse_answer_sheet(*bytes, "").student.empty()) return;
  } catch (const course::FileError&) {
    return;  // The scorecard reports it.
  }
  if (const std::string id = course::student_id(course); !id.empty()) {
    course::save_work(course, lesson.paths.answers(),
                      course::with_answer_value(*bytes, "", "", "student", id));
  }
}

std::string reproduce_command(const course::Course& course, const course::Lesson& lesson,
                              const WorkChoice& choice, const grading::CheckOptions& options) {
  std::string command =
      fmt::format("{} check {} --seed {}", program_name(), lesson.id(), options.seed);
  if (!choice.kernel) command += language_option(course, lesson.paths);
  if (choice.solution) command += " --solution";
  if (choice.kernel) command += " --file " + shell_word(choice.kernel->string());
  if (choice.answers) command += " --answers " + shell_word(choice.answers->string());
  if (options.practice) command += " --practice";
  for (const auto& [name, value] : options.params)
    command += fmt::format(" --param {}={}", name, value);
  return command;
}

// A mark that could not be saved is still worth showing.
void record(const course::Course& course, const grading::Submission& work, bool own,
            results::Scorecard& card) {
  try {
    if (card.code.speed && card.code.speed->score) {
      course::add_run_records(course.state_dir(),
                              {grading::record_of(card.lesson, *card.code.speed)});
    }
    if (own && work.answers)
      course::record_check(course, card,
                           course::work_digest(work.kernel.bytes, work.answers->bytes));
  } catch (const support::ToolError& error) {
    card.code.notices.push_back(fmt::format("This result was not saved: {}.", error.what()));
  }
}

}  // namespace

fs::path back_up(const course::Course& course, const std::string& lesson_id, const fs::path& file) {
  fs::path copy =
      support::unused_path(course.state_dir() / "backups" / lesson_id / file.filename());
  // Not through memory, since the file may be of any size.
  std::error_code failure;
  fs::create_directories(copy.parent_path(), failure);
  if (!fs::copy_file(file, copy, failure)) {
    throw support::ToolError(fmt::format("cannot write {}: {}", copy.string(), failure.message()));
  }
  ::fsync(support::Descriptor(::open(copy.c_str(), O_RDONLY | O_CLOEXEC)).get());
  return copy;
}

std::string language_option(const course::Course& course, const course::LessonPaths& paths) {
  if (paths.language == results::Language::kTriton) return " --triton";
  return course.in(course::chosen_language(course)).paths(paths.id).language == paths.language
             ? ""
             : " --cuda";
}

grading::NamedFile read_kernel(const course::Lesson& lesson, const WorkChoice& choice) {
  if (choice.kernel) return read_named(*choice.kernel, "");
  if (choice.solution) {
    if (const auto solution = course::find_solution_kernel(lesson))
      return {solution->name, solution->line_for_line};
    return read_named(lesson.paths.solution_kernel(),
                      ": this edition of the course has no solutions");
  }
  return read_named(lesson.paths.kernel(),
                    fmt::format("; `{} reset {}{}` restores it", program_name(), lesson.id(),
                                language_option(course::Course(lesson.paths.root), lesson.paths)));
}

results::Scorecard check_lesson(const course::Course& course, const course::Lesson& lesson,
                                const WorkChoice& choice, const grading::CheckOptions& options) {
  const bool own = choice.is_own() && !options.practice;
  if (own) carry_over_student_id(course, lesson);
  grading::Submission work{read_kernel(lesson, choice), std::nullopt,
                           course::load_run_records(course.state_dir())};
  if (choice.answers) {
    work.answers = read_named(*choice.answers, "");
  } else if (!choice.solution) {
    work.answers = {shown_path(lesson.paths.answers()),
                    course::read_work(lesson.paths.answers()).value_or("")};
  }
  results::Scorecard card = grading::grade(lesson, work, course.cache_dir(), options);
  if (own) keep_moved_work(course, lesson, card, work.kernel);
  card.reproduce = reproduce_command(course, lesson, choice, options);
  record(course, work, own, card);
  return card;
}

}  // namespace warpschool::study
