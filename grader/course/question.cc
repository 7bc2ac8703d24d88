#include "course/question.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "course/toml_fields.h"
#include "support/digest.h"

namespace warpschool::course {
namespace {

QuestionKind kind_in(const TomlNode& node) {
  const std::map<std::string, QuestionKind> kinds = {{"number", QuestionKind::kNumber},
                                                     {"choice", QuestionKind::kChoice},
                                                     {"chain", QuestionKind::kChain},
                                                     {"reading", QuestionKind::kReading},
                                                     {"text", QuestionKind::kText}};
  const auto found = kinds.find(node.string());
  if (found == kinds.end()) node.fail("`kind` must be number, choice, chain, reading or text");
  return found->second;
}

Options options_in(const TomlNode& table, std::string_view name, const Options& taken) {
  Options options;
  for (const TomlNode& option : table.table_at(name)) {
    if (option.key.size() != 1 || option.key[0] < 'a' || option.key[0] > 'z') {
      option.fail(fmt::format("`{}` must be one small letter", option.key));
    }
    if (taken.contains(option.key)) {
      option.fail(
          fmt::format("`{}` is both an option and a reason; use another letter", option.key));
    }
    options[option.key] = formula_in(option);
  }
  return options;
}

std::string default_title(std::string id) {
  if (id == "explain") return "Explaining the code";
  id[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(id[0])));
  return id;
}

void check_shape(const Question& question, const TomlNode& table) {
  const bool has_options =
      question.kind == QuestionKind::kChoice || question.kind == QuestionKind::kChain;
  if (has_options && question.options.size() < 2) table.fail("give at least two `options`");
  if (!has_options && !question.options.empty())
    table.fail("only a choice or a chain has `options`");
  const bool needs_reasons =
      question.kind == QuestionKind::kChoice || question.kind == QuestionKind::kNumber;
  if (needs_reasons && question.reasons.size() < 2) {
    table.fail("a number or a choice needs at least two reasons under `because`");
  }
  if (!needs_reasons && question.kind != QuestionKind::kReading && !question.reasons.empty()) {
    table.fail("a chain or a text has no `because`");
  }
  // A misspelt name should stop the author, not the student who first draws it.
  const results::Params variant = variant_of(question, "", "");
  expand(question.prompt, variant);
  for (const Options* options : {&question.options, &question.reasons}) {
    for (const auto& [letter, text] : *options) expand(text, variant);
  }
}

}  // namespace

Question parse_question(const TomlNode& table) {
  table.allow_only({"id", "title", "kind", "points", "prompt", "options", "because", "unit",
                    "decimals", "digits", "variants", "case", "measure"});
  Question question;
  question.id = table.at("id").string();
  if (question.id.empty() ||
      question.id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    table.at("id").fail("`id` must be small letters, digits and _");
  }
  question.title = table.string_or("title", default_title(question.id));
  question.kind = kind_in(table.at("kind"));
  const bool is_text = question.kind == QuestionKind::kText;
  question.points = points_in(table, "points", is_text ? 0 : question.id == "explain" ? 1 : 2);
  question.prompt = formula_in(table.at("prompt"));
  question.options = options_in(table, "options", {});
  question.reasons = options_in(table, "because", question.options);
  question.unit = table.string_or("unit");
  question.decimals = table.boolean_or("decimals", false);
  if (const TomlNode* digits = table.find("digits")) {
    const double count = digits->number();
    if (!question.decimals || count != std::round(count) || count < 1 || count > 9)
      digits->fail("`digits` must be a whole number from 1 to 9, and needs `decimals = true`");
    question.digits = static_cast<int>(count);
  }
  for (const TomlNode& variant : table.table_at("variants")) {
    question.variants.emplace_back(variant.key, numbers_in(variant));
  }
  if (question.kind == QuestionKind::kReading) {
    question.reading_case = table.at("case").string();
    question.reading = formula_in(table.at("measure"));
  }
  check_shape(question, table);
  return question;
}

results::Params variant_of(const Question& question, const std::string& lesson_id,
                           const std::string& student) {
  results::Params variant;
  for (const auto& [name, values] : question.variants) {
    const uint64_t draw = support::seed_from({student, lesson_id, question.id, name});
    variant.push_back({name, values[student.empty() ? 0 : draw % values.size()]});
  }
  return variant;
}

std::vector<results::Params> all_variants(const Question& question) {
  std::vector<results::Params> variants(1);
  for (const auto& [name, values] : question.variants) variants = crossed(variants, name, values);
  return variants;
}

}  // namespace warpschool::course
