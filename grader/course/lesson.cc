#include "course/lesson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "course/bans.h"
#include "course/case_tables.h"
#include "course/language_tables.h"
#include "course/toml_fields.h"
#include "support/digest.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

constexpr int kLessonFormat = 3;
constexpr int kFirstFormatWithLabs = 3;
constexpr double kDefaultInstructionLimit = 20e6;

TimingPlan parse_timing(const TomlNode& table) {
  table.allow_only({"params", "bytes", "flops", "sweep", "tuned"});
  TimingPlan plan{params_in(table.table_at("params")), formula_in(table.at("bytes")),
                  optional_formula(table, "flops").value_or(Formula{"0"})};
  plan.bytes.evaluate(plan.params);
  plan.flops.evaluate(plan.params);
  for (const TomlNode& param : table.table_at("sweep")) {
    plan.sweep.emplace_back(param.key, formula_in(param));
    plan.sweep.back().second.evaluate(results::merged(plan.params, {{"elements", 1}}));
  }
  plan.tuned = table.string_or("tuned");
  return plan;
}

TuningPlan parse_tuning(const TomlNode& table, const Lesson& lesson) {
  table.allow_only({"key", "case", "configs"});
  TuningPlan plan{table.strings_at("key"), case_name_in(table.at("case"), lesson)};
  for (const TomlNode& config : table.array_at("configs")) {
    if (config.type != TomlNode::Type::kTable)
      config.fail("a config is a table: { num_warps = 4 }");
    plan.configs.push_back(params_in(config.children));
  }
  if (plan.configs.empty()) table.fail("`configs` is missing or empty");
  return plan;
}

void parse_questions(const TomlNode& file, Lesson& lesson) {
  std::set<std::string> taken = {"ordinary", "boundary", "writeup", "student", "format"};
  for (const CodeRow& row : lesson.rubric.rows) taken.insert(row.id);
  for (const TomlNode& table : file.array_at("questions")) {
    const Question& question = lesson.questions.emplace_back(parse_question(table));
    if (!taken.insert(question.id).second) {
      table.at("id").fail(fmt::format("the id `{}` is taken", question.id));
    }
    if (question.kind == QuestionKind::kReading) case_name_in(table.at("case"), lesson);
  }
}

void parse_pass_mark(const TomlNode& file, Lesson& lesson) {
  const TomlNode* const table = file.find("rubric");
  Rubric& rubric = lesson.rubric;
  if (rubric.has_groups || lesson.is_lab) rubric.pass_mark = lesson.max_score() / 2;
  if (table != nullptr) rubric.pass_mark = points_in(*table, "pass", rubric.pass_mark);
  if (rubric.pass_mark > lesson.max_score()) {
    (table != nullptr ? *table : file)
        .fail(fmt::format(
            "the pass mark is {}, but the lesson has only {} points; set `pass` under [rubric]",
            rubric.pass_mark, lesson.max_score()));
  }
}

// Before format 3, an id such as lab-1 was a lesson like any other.
bool is_lab(const LessonPaths& paths, const TomlNode& file) {
  return paths.id.starts_with(kLabPrefix) && file.number_or("format", 1) >= kFirstFormatWithLabs;
}

void parse_lab(const TomlNode& file, Lesson& lesson) {
  lesson.is_lab = is_lab(lesson.paths, file);
  for (const char* const key : {"after", "bans"}) {
    if (lesson.is_lab || file.find(key) == nullptr) continue;
    file.at(key).fail(fmt::format(
        "only a lab has `{}`: its folder is named lab-NAME, and this file has format = {}", key,
        kFirstFormatWithLabs));
  }
  if (const TomlNode* after = file.find("after")) after->string();
  if (const TomlNode* table = file.find("bans")) lesson.bans = parse_bans(*table);
}

}  // namespace

bool Budget::applies_to(const Case& test) const {
  return test.has_budgets && (case_names.empty() ? case_row.empty() || test.row == case_row
                                                 : std::ranges::count(case_names, test.name) > 0);
}

const CodeRow* Rubric::row(std::string_view id) const {
  const auto found = std::ranges::find(rows, id, &CodeRow::id);
  return found == rows.end() ? nullptr : &*found;
}

double Rubric::code_points() const {
  double points = 0;
  for (const CodeRow& each : rows) points += each.points;
  return as_points(points);
}

bool Rubric::has_hidden_rows() const { return std::ranges::any_of(rows, &CodeRow::hidden); }

double as_points(double sum) { return std::round(sum * 1e6) / 1e6; }

double Lesson::max_score() const {
  double points = rubric.code_points();
  for (const Question& question : questions) points += question.points;
  return as_points(points);
}

std::vector<Case> Lesson::cases(uint64_t seed) const {
  std::vector<Case> all;
  for (const CaseGroup& group : case_groups) {
    std::vector<results::Params> sets(1);
    for (const auto& [name, listed, drawn, step] : group.params) {
      std::vector<double> values = listed;
      if (drawn) {
        const uint64_t draw =
            support::seed_from({std::to_string(seed), id(), name, std::to_string(all.size())});
        const uint64_t choices = static_cast<uint64_t>(listed[1] - listed[0]) / step + 1;
        values = {listed[0] + static_cast<double>(draw % choices * step)};
      }
      sets = crossed(sets, name, values);
    }
    for (results::Params& params : sets) {
      all.push_back({group.name, group.row, group.debug, std::move(params), group.costly});
    }
  }
  return all;
}

std::optional<std::string> lesson_before_lab(const LessonPaths& paths) try {
  if (!paths.id.starts_with(kLabPrefix)) return std::nullopt;
  const TomlNode file = load_toml(paths.definition());
  return is_lab(paths, file) ? std::optional(file.string_or("after")) : std::nullopt;
} catch (const FileError&) {
  return "";  // Loading it reports the mistake.
}

Lesson load_lesson(const LessonPaths& paths) {
  TomlNode file = load_toml(paths.definition());
  file.require_format(kLessonFormat);
  select_definition(file, paths.language);
  file.allow_only({"format", "title", "summary", "hints", "rubric", "cases", "budgets", "questions",
                   "timing", "tuning", "arch", "min_compute_capability", "instruction_limit",
                   "groups", "after", "bans"});
  Lesson lesson{paths, file.at("title").string(), file.string_or("summary")};
  for (const std::string& hint : file.strings_at("hints"))
    lesson.hints.emplace_back(support::trim(hint));
  parse_lab(file, lesson);
  parse_rows(file, lesson.rubric);
  parse_cases_and_budgets(file, Cases::kPublic, lesson);
  parse_questions(file, lesson);
  parse_pass_mark(file, lesson);
  if (const TomlNode* table = file.find("timing")) lesson.timing = parse_timing(*table);
  if (const TomlNode* table = file.find("tuning")) lesson.tuning = parse_tuning(*table, lesson);
  if (const TomlNode* arch = file.find("arch")) {
    lesson.arch = target::find(arch->string());
    if (lesson.arch == nullptr) arch->fail("`arch` must be one of " + target::names());
  }
  lesson.min_compute_capability =
      static_cast<int>(file.number_or("min_compute_capability", lesson.min_compute_capability));
  const double limit = file.number_or("instruction_limit", kDefaultInstructionLimit);
  if (std::isnan(limit) || limit < 1 || limit > 1e15)
    file.at("instruction_limit").fail("`instruction_limit` must be positive");
  lesson.instruction_limit = static_cast<uint64_t>(limit);
  return lesson;
}

bool has_exercise(const LessonPaths& paths) try {
  return paths.language == results::Language::kCuda ||
         load_toml(paths.definition()).find(results::name_of(paths.language)) != nullptr;
} catch (const FileError&) {
  return true;  // So that loading it reports the mistake.
}

}  // namespace warpschool::course
