#include "study/tools/subject.h"

#include <fmt/format.h>

#include "course/course.h"
#include "course/marked_source.h"
#include "course/solution_branch.h"
#include "course/tokens.h"
#include "course/work_files.h"
#include "support/errors.h"

namespace warpschool::tools {

Subject file_subject(const fs::path& file) {
  const std::string name = course::shown_path(file);
  if (!fs::is_regular_file(file)) throw support::UsageError("there is no file " + name);
  if (fs::file_size(file) > course::kMostWorkBytes) {
    throw support::UsageError(fmt::format("{} is too large for a kernel: it has more than {} bytes",
                                          name, course::kMostWorkBytes));
  }
  const std::string text = course::decode_kernel(support::read_file(file));
  for (const course::Token& token : course::code_tokens(text, results::language_of(name))) {
    if (token.text != course::kUnfilled) continue;
    throw support::UsageError(fmt::format("{}:{} still has a blank", name, token.line));
  }
  return {.source = {name, text}};
}

Subject solution_subject(const course::Lesson& lesson) {
  const std::optional<course::SolutionKernel> solution = course::find_solution_kernel(lesson);
  if (!solution) throw support::UsageError("this course has no solution for " + lesson.id());
  return {.source = {solution->name, solution->line_for_line}, .is_solution = true};
}

Subject exercise_or_solution(const course::Lesson& lesson) {
  try {
    return file_subject(lesson.paths.kernel());
  } catch (const support::UsageError& unfilled) {
    if (!course::find_solution_kernel(lesson)) throw;
    Subject subject = solution_subject(lesson);
    subject.notice = fmt::format("This is the solution, because {}.", unfilled.what());
    return subject;
  }
}

}  // namespace warpschool::tools
