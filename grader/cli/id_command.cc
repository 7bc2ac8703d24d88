#include <fmt/format.h>

#include "cli/context.h"
#include "course/answers.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

constexpr size_t kMostBytes = 200;

ExitCode run(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  const std::string before = course::student_id(course);
  if (arguments.words.empty()) {
    fmt::print("{}\n", before.empty()
                           ? fmt::format("No student id is set. Set one with `{} id VALUE`.",
                                         study::program_name())
                           : support::printable(before));
    return ExitCode::kPassed;
  }
  const std::string id(support::trim(support::fold_to_ascii(support::join(arguments.words, " "))));
  if (id.empty() || id.size() > kMostBytes || id != support::printable(id) ||
      id.find_first_of("\n\t") != std::string::npos) {
    throw support::UsageError(
        fmt::format("a student id is one line of 1 to {} characters", kMostBytes));
  }
  course::set_student_id(course, id);
  fmt::print("Your student id is {}.\n", id);
  if (id != before)
    fmt::print(
        "The numbers in the questions depend on it. Check any answers that you have given.\n");
  return ExitCode::kPassed;
}

const Registration kId({
    .name = "id",
    .words = "[VALUE]",
    .summary = "Show or set your student id",
    .examples = {"id", "id s1234567"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
