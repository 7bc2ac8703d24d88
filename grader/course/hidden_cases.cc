#include "course/hidden_cases.h"

#include <fmt/format.h>

#include "course/case_tables.h"
#include "course/language_tables.h"
#include "support/digest.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

constexpr int kHiddenFormat = 1;

}  // namespace

uint64_t HiddenCases::seed_for(uint64_t public_seed) const {
  return support::seed_from({std::to_string(public_seed), text});
}

std::optional<HiddenCases> load_hidden_cases(const Lesson& lesson) {
  const LessonPaths& paths = lesson.paths;
  const std::optional<std::string> bytes = support::read_file_if_present(paths.hidden_cases());
  if (!bytes) return std::nullopt;
  HiddenCases hidden{lesson,
                     fs::exists(paths.hidden_plugin()) ? paths.hidden_plugin() : paths.plugin(),
                     support::decode_text(*bytes)};
  TomlNode file = parse_toml(hidden.text, paths.hidden_cases().string());
  file.require_format(kHiddenFormat);
  file.allow_only({"format", "cases", "budgets"});
  for (const char* const tables : {"cases", "budgets"})
    keep_tables_for(lesson.language(), file, tables);
  hidden.lesson.questions.clear();
  parse_cases_and_budgets(file, Cases::kHidden, hidden.lesson);
  if (hidden.lesson.case_groups.empty()) return std::nullopt;
  return hidden;
}

void require_hidden_cases(const Lesson& lesson) {
  if (load_hidden_cases(lesson) || !lesson.rubric.has_hidden_rows()) return;
  throw support::UsageError(fmt::format(
      "{0} has hidden groups, and there is no solutions/{0}/hidden.toml with their cases; use your "
      "own copy of the course",
      lesson.id()));
}

bool is_hidden_file(const fs::path& path) {
  const std::vector<std::string> parts = support::split(path.string(), '/');
  return parts.size() > 2 && parts[0] == "solutions" &&
         support::lowercase(parts[2]).starts_with("hidden");
}

}  // namespace warpschool::course
