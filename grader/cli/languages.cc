#include "cli/languages.h"

#include <fmt/format.h>

#include "execution/toolchain/python.h"
#include "study/console.h"
#include "support/errors.h"

namespace warpschool::cli {

using results::Language;
using support::UsageError;

std::optional<Language> named_language(const Arguments& arguments) {
  if (arguments.has("triton") && arguments.has("cuda"))
    throw UsageError("give --triton or --cuda, not both");
  std::optional<Language> named;
  if (arguments.has("triton")) named = Language::kTriton;
  if (arguments.has("cuda")) named = Language::kCuda;
  const std::optional<std::string> file = arguments.value("file");
  if (!file) return named;
  if (named && named != results::language_of(*file)) {
    throw UsageError(fmt::format("--{} cannot be used with {}: a Triton kernel's name ends in .py",
                                 name_of(*named), *file));
  }
  return results::language_of(*file);
}

std::optional<std::string> only_language_of(const Arguments& arguments) {
  const std::optional<Language> named = named_language(arguments);
  if (!arguments.has("any-language"))
    return named ? std::optional<std::string>(name_of(*named)) : std::nullopt;
  if (named)
    throw UsageError(fmt::format("give --any-language or --{}, not both", name_of(*named)));
  return "";
}

bool has_named_language(const course::Course& course, const std::string& id,
                        const Arguments& arguments) {
  return course::has_exercise(
      {course.root(), id, named_language(arguments).value_or(Language::kCuda)});
}

void require_named_language(const course::Course& course, const std::string& id,
                            const Arguments& arguments) {
  if (!has_named_language(course, id, arguments))
    throw UsageError(fmt::format("{} has no exercise in Triton, only one in CUDA", id));
}

void offer_triton(const fs::path& cache_dir, const Arguments& arguments) {
  if (!arguments.has("yes") && !study::is_interactive()) return;
  try {
    toolchain::set_up_python(cache_dir, toolchain::Packages::kTriton, arguments.has("yes"));
  } catch (const support::ToolError& error) {
    fmt::print(stderr, "note: {}\n", error.what());
  }
}

void offer_triton(const course::Course& course, const Arguments& arguments) {
  if (course.language() == Language::kTriton) offer_triton(course.cache_dir(), arguments);
}

}  // namespace warpschool::cli
