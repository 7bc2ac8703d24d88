#include "course/keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/language_tables.h"
#include "course/toml_fields.h"

namespace warpschool::course {
namespace {

constexpr int kKeysFormat = 2;
constexpr double kDecimalTolerance = 0.01;

const std::string& letter_in(const TomlNode& node, const Options& options) {
  if (!options.contains(node.string()))
    node.fail(fmt::format("the question has no `{}`", node.string()));
  return node.string();
}

void parse_answer(const TomlNode& table, const Question& question, Key& key) {
  if (question.kind == QuestionKind::kNumber) {
    key.number = formula_in(table.at("answer"));
    key.number.evaluate(variant_of(question, "", ""));
  } else if (question.kind == QuestionKind::kChoice) {
    key.letters = {letter_in(table.at("answer"), question.options)};
  } else if (question.kind == QuestionKind::kChain) {
    for (const TomlNode& step : table.array_at("answer"))
      key.letters.push_back(letter_in(step, question.options));
    if (key.letters.size() < 2) table.at("answer").fail("a chain has at least two steps");
  }
  if (!question.reasons.empty()) key.because = letter_in(table.at("because"), question.reasons);
}

Key parse_key(const TomlNode& table, const Question& question) {
  table.allow_only(
      {"answer", "tolerance", "because", "why_not", "misconceptions", "traps", "otherwise"});
  Key key;
  parse_answer(table, question, key);
  key.tolerance = table.number_or("tolerance", question.decimals ? kDecimalTolerance : 0);
  Options wrong = question.options;
  wrong.insert(question.reasons.begin(), question.reasons.end());
  wrong.erase(key.because);
  for (const std::string& letter : key.letters) wrong.erase(letter);
  const auto wrong_letter = [&](const TomlNode& node, const std::string& letter) {
    if (!wrong.contains(letter))
      node.fail(fmt::format("`{}` is not one of the question's wrong letters", letter));
    return letter;
  };
  for (const TomlNode& why : table.table_at("why_not"))
    key.why_not[wrong_letter(why, why.key)] = formula_in(why);
  for (const TomlNode& letter : table.array_at("misconceptions"))
    key.misconceptions.insert(wrong_letter(letter, letter.string()));
  for (const TomlNode& trap : table.array_at("traps")) {
    trap.allow_only({"answer", "why", "misconception"});
    key.traps.push_back({formula_in(trap.at("answer")), formula_in(trap.at("why")),
                         trap.boolean_or("misconception", false)});
  }
  if (const TomlNode* otherwise = table.find("otherwise")) key.otherwise = formula_in(*otherwise);
  return key;
}

}  // namespace

std::optional<Keys> load_keys(const Lesson& lesson) {
  const fs::path path =
      fs::exists(lesson.paths.keys()) ? lesson.paths.keys() : lesson.paths.published_keys();
  if (!fs::exists(path)) return lesson.questions.empty() ? std::optional(Keys()) : std::nullopt;
  TomlNode file = load_toml(path);
  file.require_format(kKeysFormat);
  select_keys(file, lesson.language());
  for (const TomlNode& table : file.children) {
    if (table.key != "format" &&
        std::ranges::count(lesson.questions, table.key, &Question::id) == 0) {
      table.fail(fmt::format("lesson.toml has no question `{}`", table.key));
    }
  }
  Keys keys;
  for (const Question& question : lesson.questions) {
    if (question.kind != QuestionKind::kText)
      keys[question.id] = parse_key(file.at(question.id), question);
  }
  return keys;
}

}  // namespace warpschool::course
