#include <fmt/format.h>

#include "cli/context.h"
#include "course/progress.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

using results::Language;

ExitCode run(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  if (!arguments.words.empty()) {
    const std::string name = support::join(arguments.words, " ");
    const std::optional<Language> named = results::language_named(support::lowercase(name));
    if (!named) throw support::UsageError(fmt::format("choose cuda or triton, not `{}`", name));
    course::choose_language(course, *named);
  }
  const Language language = course::chosen_language(course);
  const Language other = language == Language::kCuda ? Language::kTriton : Language::kCuda;
  fmt::print(
      "Your language is {0}: you edit {1} in each exercise.\n"
      "For {2}, add --{3} to one command, or run `{4} language {3}`. Each keeps its own "
      "progress.\n",
      title_of(language), kernel_file(language), title_of(other), name_of(other),
      study::program_name());
  return ExitCode::kPassed;
}

const Registration kLanguage({
    .name = "language",
    .words = "cuda|triton",
    .summary = "Choose the language of your exercises, or show it",
    .examples = {"language triton", "language cuda"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
