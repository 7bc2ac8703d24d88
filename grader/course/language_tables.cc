#include "course/language_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace warpschool::course {
namespace {

using results::Language;

constexpr std::string_view kTriton = "triton";

std::optional<TomlNode> take(TomlNode& table, std::string_view name) {
  const TomlNode* const found = table.find(name);
  if (found == nullptr) return std::nullopt;
  TomlNode taken = *found;
  table.remove(name);
  return taken;
}

// The tables of a list such as [[cases]], to change.
std::span<TomlNode> tables_of(TomlNode& file, std::string_view name) {
  if (file.array_at(name).empty()) return {};
  return std::ranges::find(file.children, name, &TomlNode::key)->children;
}

// A budget takes what it leaves out from CUDA's of the same name.
void inherit_budgets(TomlNode& triton, const TomlNode& file) {
  for (TomlNode& budget : tables_of(triton, "budgets")) {
    const std::vector<TomlNode>& others = file.array_at("budgets");
    const auto other =
        std::ranges::find(others, budget.at("name").string(),
                          [](const TomlNode& table) { return table.string_or("name"); });
    if (other == others.end()) continue;
    TomlNode whole = *other;
    whole.overlay(budget);
    whole.line = budget.line;
    budget = std::move(whole);
  }
}

// The languages share answers.toml, so a question keeps its kind, its letters and its numbers.
void reword_questions(TomlNode& file, const TomlNode& triton) {
  const std::span<TomlNode> questions = tables_of(file, "questions");
  for (const TomlNode& change : triton.table_at("questions")) {
    const auto question = std::ranges::find(
        questions, change.key, [](const TomlNode& table) { return table.string_or("id"); });
    if (question == questions.end())
      change.fail(fmt::format("there is no question `{}`", change.key));
    change.allow_only({"prompt", "unit", "options", "because", "case", "measure"});
    for (const char* const letters : {"options", "because"}) {
      for (const TomlNode& letter : change.table_at(letters)) {
        if (std::ranges::count(question->table_at(letters), letter.key, &TomlNode::key) == 0)
          letter.fail(fmt::format("the question has no `{}` under `{}`", letter.key, letters));
      }
    }
    question->overlay(change);
  }
}

}  // namespace

void keep_tables_for(Language language, TomlNode& file, std::string_view name) {
  std::vector<TomlNode> kept;
  for (TomlNode& table : tables_of(file, name)) {
    const std::optional<TomlNode> only = take(table, "language");
    if (only && !results::language_named(only->string()))
      only->fail("`language` must be cuda or triton");
    if (language == Language::kTriton) table.remove("debug");  // Triton has no unoptimised code.
    if (!only || only->text == results::name_of(language)) kept.push_back(std::move(table));
  }
  if (file.find(name) != nullptr)
    std::ranges::find(file.children, name, &TomlNode::key)->children = std::move(kept);
}

void select_definition(TomlNode& file, Language language) {
  std::optional<TomlNode> triton = take(file, kTriton);
  keep_tables_for(language, file, "cases");
  if (language == Language::kCuda) return;
  if (!triton) file.fail("this lesson has no [triton] table, and so no Triton exercise");
  if (const TomlNode* const cases = triton->find("cases"))
    cases->fail("write a case for Triton alone as [[cases]], with language = \"triton\"");
  inherit_budgets(*triton, file);
  reword_questions(file, *triton);
  triton->remove("questions");
  for (const char* const own : {"hints", "budgets"}) file.remove(own);
  file.overlay(*triton);
}

void select_keys(TomlNode& file, Language language) {
  // In format 1, `triton` could only be a question's id.
  if (file.number_or("format", 1) < 2) return;
  const std::optional<TomlNode> triton = take(file, kTriton);
  if (triton && language == Language::kTriton) file.overlay(*triton);
}

void select_notes(TomlNode& file, Language language) {
  const std::optional<TomlNode> triton = take(file, kTriton);
  if (language == Language::kCuda) return;
  for (const char* const own : {"hint", "bugs", "wrong", "right", "plain"}) file.remove(own);
  if (triton) file.overlay(*triton);
}

}  // namespace warpschool::course
