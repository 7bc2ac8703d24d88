#include "study/student_check.h"

#include <fmt/format.h>

#include "course/answers.h"
#include "course/edit_rule.h"
#include "course/progress.h"
#include "course/starters.h"
#include "course/toml.h"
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
  return {shown_path(path), support::read_file(path)};
}

// Returns that starter.
course::Starter move_to_current_starter(const course::Course& course,
                                        const course::Lesson& lesson) {
  const std::string source = course::decode_kernel(read_kernel(lesson, {}).bytes);
  const course::Starters starters = course::load_starters(lesson);
  if (const std::optional<std::string> moved = starters.moved_forward(source, lesson.id())) {
    const fs::path backup = back_up(course, lesson.id(), lesson.paths.kernel());
    support::write_file_atomically(lesson.paths.kernel(), *moved);
    fmt::print(
        stderr,
        "note: the starter has changed, and your work was moved into the new one.\n      The "
        "old file is {}\n",
        shown_path(backup));
  }
  return starters.current;
}

// A lesson that arrived after `id` was run has no id yet.
void carry_over_student_id(const course::Course& course, const course::Lesson& lesson) {
  const std::optional<std::string> bytes = support::read_file_if_present(lesson.paths.answers());
  try {
    if (!bytes || !course::parse_answer_sheet(*bytes, "").student.empty()) return;
  } catch (const course::FileError&) {
    return;  // The scorecard reports it.
  }
  if (const std::string id = course::student_id(course); !id.empty()) {
    support::write_file_atomically(lesson.paths.answers(),
                                   course::with_answer_value(*bytes, "", "", "student", id));
  }
}

std::string reproduce_command(const course::Lesson& lesson, const WorkChoice& choice,
                              const grading::CheckOptions& options) {
  std::string command =
      fmt::format("{} check {} --seed {}", program_name(), lesson.id(), options.seed);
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
  support::write_file_atomically(copy, support::read_file(file));
  return copy;
}

grading::NamedFile read_kernel(const course::Lesson& lesson, const WorkChoice& choice) {
  if (choice.kernel) return read_named(*choice.kernel, "");
  if (choice.solution)
    return read_named(lesson.paths.solution_kernel(),
                      ": this edition of the course has no solutions");
  return read_named(lesson.paths.kernel(),
                    fmt::format("; `{} reset {}` brings it back", program_name(), lesson.id()));
}

results::Scorecard check_lesson(const course::Course& course, const course::Lesson& lesson,
                                const WorkChoice& choice, const grading::CheckOptions& options) {
  const bool own = choice.is_own() && !options.practice;
  std::optional<course::Starter> starter;
  if (own) {
    starter = move_to_current_starter(course, lesson);
    carry_over_student_id(course, lesson);
  }
  grading::Submission work{read_kernel(lesson, choice), std::nullopt,
                           course::load_run_records(course.state_dir()), starter};
  if (choice.answers) {
    work.answers = read_named(*choice.answers, "");
  } else if (!choice.solution) {
    work.answers = {shown_path(lesson.paths.answers()),
                    support::read_file_if_present(lesson.paths.answers()).value_or("")};
  }
  results::Scorecard card = grading::grade(lesson, work, course.cache_dir(), options);
  card.reproduce = reproduce_command(lesson, choice, options);
  record(course, work, own, card);
  return card;
}

}  // namespace warpschool::study
