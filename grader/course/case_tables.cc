#include "course/case_tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/toml_fields.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

CodeRow parse_group(const TomlNode& table, const Rubric& earlier) {
  table.allow_only({"id", "title", "points", "partial", "hidden", "needs"});
  const TomlNode& id = table.at("id");
  if (id.string().empty() ||
      id.text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    id.fail("a group's `id` has small letters, digits, - and _");
  }
  // The instructor's marks name a row, or one of these.
  if (earlier.row(id.text) != nullptr || id.text == "bonus" || id.text == "deduction" ||
      id.text == "late") {
    id.fail(fmt::format("the id `{}` is taken", id.text));
  }
  CodeRow row{id.text,
              table.at("title").string(),
              points_in(table, "points", table.at("points").number()),
              table.boolean_or("partial", false),
              table.boolean_or("hidden", false),
              table.strings_at("needs")};
  for (const std::string& name : row.needs) {
    const CodeRow* const needed = earlier.row(name);
    if (needed == nullptr)
      table.at("needs").fail(fmt::format("no group before this one has the id `{}`", name));
    if (needed->hidden && !row.hidden)
      table.at("needs").fail(
          fmt::format("`{}` is hidden, so only a hidden group can need it", name));
  }
  if (row.hidden && earlier.rows.empty()) table.fail("the first group cannot be hidden");
  return row;
}

std::string row_in(const TomlNode& node, Cases which, const Rubric& rubric) {
  const CodeRow* const row = rubric.row(node.string());
  if (row == nullptr) {
    node.fail(rubric.has_groups ? fmt::format("no [[groups]] table has the id `{}`", node.text)
                                : fmt::format("`{}` must be ordinary or boundary", node.key));
  }
  if (row->hidden && which == Cases::kPublic) {
    node.fail(fmt::format(
        "`{}` is hidden, and students get this file; move the table to hidden.toml, beside the "
        "solution",
        row->id));
  }
  if (!row->hidden && which == Cases::kHidden)
    node.fail(fmt::format("the group `{}` needs `hidden = true` in lesson.toml", row->id));
  return row->id;
}

CaseGroup::Values values_in(const TomlNode& node) {
  if (node.type != TomlNode::Type::kString) return {node.key, numbers_in(node)};
  constexpr std::string_view kStep = " step ";
  const size_t end = node.text.find(kStep);
  const std::string range = node.text.substr(0, end);
  const size_t dots = range.find("..");
  const auto low = support::parse_integer(range.substr(0, dots));
  const auto high = support::parse_integer(dots == std::string::npos ? "" : range.substr(dots + 2));
  const auto step =
      support::parse_integer(end == std::string::npos ? "1" : node.text.substr(end + kStep.size()));
  if (!low || !high || !step || *low > *high) {
    node.fail(
        fmt::format("`{}` must be a number, a list, or a range such as \"300..5000\"", node.key));
  }
  if (*step < 1 || (*high - *low) % *step != 0)
    node.fail(fmt::format("steps of {} do not lead from {} to {}", *step, *low, *high));
  return {node.key, {static_cast<double>(*low), static_cast<double>(*high)}, true, *step};
}

CaseGroup parse_cases(const TomlNode& table, Cases which, const Rubric& rubric) {
  const char* const row_key = rubric.has_groups ? "group" : "row";
  table.allow_only({"name", row_key, "debug", "costly", "params"});
  CaseGroup cases{table.string_or("name"), row_in(table.at(row_key), which, rubric),
                  table.boolean_or("debug", false)};
  cases.costly = table.boolean_or("costly", false);
  for (const TomlNode& param : table.table_at("params")) cases.params.push_back(values_in(param));
  return cases;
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

Budget parse_budget(const TomlNode& table, Cases which, const Lesson& lesson) {
  table.allow_only({"name", "case", "group", "measure", "at_least", "at_most", "blame", "nudge"});
  Budget budget{table.at("name").string(),
                case_names_in(table, lesson),
                formula_in(table.at("measure")),
                optional_formula(table, "at_least"),
                optional_formula(table, "at_most"),
                optional_formula(table, "blame"),
                std::string(support::trim(table.string_or("nudge"))),
                which == Cases::kPublic ? lesson.rubric.rows.front().id : ""};
  if (!budget.at_least && !budget.at_most) table.fail("a budget needs `at_most` or `at_least`");
  if (const TomlNode* const group = table.find("group")) {
    if (!lesson.rubric.has_groups) group->fail("this lesson has no [[groups]]");
    budget.row = row_in(*group, which, lesson.rubric);
  }
  return budget;
}

void require_every_row(const TomlNode& file, Cases which, const Lesson& lesson) {
  const Rubric& rubric = lesson.rubric;
  for (const CodeRow& row : rubric.rows) {
    if (row.hidden != (which == Cases::kHidden)) continue;
    if (std::ranges::count(lesson.case_groups, row.id, &CaseGroup::row) > 0) continue;
    if (!rubric.has_groups)
      file.fail("a lesson needs [[cases]] with row = \"ordinary\" and with row = \"boundary\"");
    if (&row == &rubric.rows.front() || lesson.case_groups.empty())
      file.fail(fmt::format("the group `{}` needs a [[cases]] table", row.id));
    if (std::ranges::count(lesson.budgets, row.id, &Budget::row) == 0)
      file.fail(fmt::format("no [[cases]] or [[budgets]] table has group = \"{}\"", row.id));
  }
}

}  // namespace

void parse_rows(const TomlNode& file, Rubric& rubric) {
  rubric.has_groups = !file.array_at("groups").empty();
  if (rubric.has_groups) rubric.rows.clear();
  for (const TomlNode& table : file.array_at("groups"))
    rubric.rows.push_back(parse_group(table, rubric));
  const TomlNode* const table = file.find("rubric");
  if (table == nullptr) return;
  if (rubric.has_groups) return table->allow_only({"pass"});
  table->allow_only({"ordinary", "boundary", "pass"});
  for (CodeRow& row : rubric.rows) row.points = points_in(*table, row.id, row.points);
}

void parse_cases_and_budgets(const TomlNode& file, Cases which, Lesson& lesson) {
  lesson.case_groups.clear();
  lesson.budgets.clear();
  for (const TomlNode& table : file.array_at("cases"))
    lesson.case_groups.push_back(parse_cases(table, which, lesson.rubric));
  for (const TomlNode& table : file.array_at("budgets"))
    lesson.budgets.push_back(parse_budget(table, which, lesson));
  require_every_row(file, which, lesson);
}

std::string case_name_in(const TomlNode& name, const Lesson& lesson) {
  if (name.string().empty() ||
      std::ranges::count(lesson.case_groups, name.string(), &CaseGroup::name) == 0) {
    name.fail(fmt::format("no [[cases]] table has the name `{}`", name.string()));
  }
  return name.string();
}

}  // namespace warpschool::course
