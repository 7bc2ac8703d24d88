#include "course/lesson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "course/language_tables.h"
#include "course/toml_fields.h"
#include "support/digest.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

constexpr int kFormat = 3;
constexpr double kDefaultInstructionLimit = 20e6;

CaseGroup::Values values_in(const TomlNode& node) {
  if (node.type != TomlNode::Type::kString) return {node.key, numbers_in(node)};
  const size_t dots = node.text.find("..");
  const auto low = support::parse_integer(node.text.substr(0, dots));
  const auto high =
      support::parse_integer(dots == std::string::npos ? "" : node.text.substr(dots + 2));
  if (!low || !high || *low > *high) {
    node.fail(
        fmt::format("`{}` must be a number, a list, or a range such as \"300..5000\"", node.key));
  }
  return {node.key, {static_cast<double>(*low), static_cast<double>(*high)}, true};
}

CaseGroup parse_case_group(const TomlNode& table) {
  table.allow_only({"name", "row", "debug", "costly", "params"});
  const std::string& row = table.at("row").string();
  if (row != "ordinary" && row != "boundary")
    table.at("row").fail("`row` must be ordinary or boundary");
  CaseGroup group{table.string_or("name"),
                  row == "ordinary" ? results::CaseRow::kOrdinary : results::CaseRow::kBoundary,
                  table.boolean_or("debug", false)};
  group.costly = table.boolean_or("costly", false);
  for (const TomlNode& param : table.table_at("params")) group.params.push_back(values_in(param));
  return group;
}

std::string case_name_in(const TomlNode& name, const Lesson& lesson) {
  if (name.string().empty() ||
      std::ranges::count(lesson.case_groups, name.string(), &CaseGroup::name) == 0) {
    name.fail(fmt::format("no [[cases]] table has the name `{}`", name.string()));
  }
  return name.string();
}

std::vector<std::string> case_names_in(const TomlNode& table, const Lesson& lesson) {
  const TomlNode* const node = table.find("case");
  if (node == nullptr) return {};
  if (node->type != TomlNode::Type::kArray) return {case_name_in(*node, lesson)};
  if (node->children.empty())
    node->fail("`case` names no case; leave it out for every ordinary one");
  std::vector<std::string> names;
  names.reserve(node->children.size());
  for (const TomlNode& name : node->children) names.push_back(case_name_in(name, lesson));
  return names;
}

std::optional<Formula> optional_formula(const TomlNode& table, std::string_view name) {
  const TomlNode* const node = table.find(name);
  return node != nullptr ? std::optional(formula_in(*node)) : std::nullopt;
}

Budget parse_budget(const TomlNode& table, const Lesson& lesson) {
  table.allow_only({"name", "case", "measure", "at_least", "at_most", "blame", "nudge"});
  Budget budget{table.at("name").string(),
                case_names_in(table, lesson),
                formula_in(table.at("measure")),
                optional_formula(table, "at_least"),
                optional_formula(table, "at_most"),
                optional_formula(table, "blame"),
                std::string(support::trim(table.string_or("nudge")))};
  if (!budget.at_least && !budget.at_most) table.fail("a budget needs `at_most` or `at_least`");
  return budget;
}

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
  for (const TomlNode& table : file.array_at("questions")) {
    const Question& question = lesson.questions.emplace_back(parse_question(table));
    if (!taken.insert(question.id).second) {
      table.at("id").fail(fmt::format("the id `{}` is taken", question.id));
    }
    if (question.kind == QuestionKind::kReading) case_name_in(table.at("case"), lesson);
  }
}

void parse_rubric(const TomlNode& file, Lesson& lesson) {
  const TomlNode* const table = file.find("rubric");
  Rubric& rubric = lesson.rubric;
  if (table != nullptr) {
    table->allow_only({"ordinary", "boundary", "pass"});
    rubric = {points_in(*table, "ordinary", rubric.ordinary),
              points_in(*table, "boundary", rubric.boundary),
              points_in(*table, "pass", rubric.pass_mark)};
  }
  if (rubric.pass_mark > lesson.max_score()) {
    (table != nullptr ? *table : file)
        .fail(fmt::format(
            "the pass mark is {}, but the lesson has only {} points; set `pass` under [rubric]",
            rubric.pass_mark, lesson.max_score()));
  }
}

}  // namespace

bool Budget::applies_to(const Case& test) const {
  return test.has_budgets && (case_names.empty() ? test.row == results::CaseRow::kOrdinary
                                                 : std::ranges::count(case_names, test.name) > 0);
}

double Lesson::max_score() const {
  double points = rubric.ordinary + rubric.boundary;
  for (const Question& question : questions) points += question.points;
  return points;
}

std::vector<Case> Lesson::cases(uint64_t seed) const {
  std::vector<Case> all;
  for (const CaseGroup& group : case_groups) {
    std::vector<results::Params> sets(1);
    for (const auto& [name, listed, drawn] : group.params) {
      std::vector<double> values = listed;
      if (drawn) {
        const uint64_t draw =
            support::seed_from({std::to_string(seed), id(), name, std::to_string(all.size())});
        const auto span = static_cast<uint64_t>(listed[1] - listed[0]) + 1;
        values = {listed[0] + static_cast<double>(draw % span)};
      }
      sets = crossed(sets, name, values);
    }
    for (results::Params& params : sets) {
      all.push_back({group.name, group.row, group.debug, std::move(params), group.costly});
    }
  }
  return all;
}

Lesson load_lesson(const LessonPaths& paths) {
  TomlNode file = load_toml(paths.definition());
  file.require_format(kFormat);
  select_definition(file, paths.language);
  file.allow_only({"format", "title", "summary", "hints", "rubric", "cases", "budgets", "questions",
                   "timing", "tuning", "arch", "min_compute_capability", "instruction_limit"});
  Lesson lesson{paths, file.at("title").string(), file.string_or("summary")};
  for (const std::string& hint : file.strings_at("hints"))
    lesson.hints.emplace_back(support::trim(hint));
  for (const TomlNode& table : file.array_at("cases"))
    lesson.case_groups.push_back(parse_case_group(table));
  for (const results::CaseRow row : {results::CaseRow::kOrdinary, results::CaseRow::kBoundary}) {
    if (std::ranges::count(lesson.case_groups, row, &CaseGroup::row) == 0) {
      file.fail("a lesson needs [[cases]] with row = \"ordinary\" and with row = \"boundary\"");
    }
  }
  for (const TomlNode& table : file.array_at("budgets"))
    lesson.budgets.push_back(parse_budget(table, lesson));
  parse_questions(file, lesson);
  parse_rubric(file, lesson);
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
