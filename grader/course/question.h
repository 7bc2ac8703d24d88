#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "course/formula.h"

namespace warpschool::course {

struct TomlNode;

enum class QuestionKind : uint8_t { kNumber, kChoice, kChain, kReading, kText };

// Text in which each {{formula}} stands for its value in the student's variant.
using VariantText = Formula;

// The options of a choice, the steps of a chain, or the reasons of a "because", by letter.
using Options = std::map<std::string, VariantText>;

struct Question {
  std::string id;     // "explain", "q1"
  std::string title;  // "Explaining the code", "Q1"
  QuestionKind kind = QuestionKind::kChoice;
  double points = 0;
  VariantText prompt;
  Options options;
  Options reasons;  // Its letters differ from those of `options`.
  std::string unit;
  bool decimals = false;  // The number asked for need not be whole.
  std::vector<std::pair<std::string, std::vector<double>>> variants;
  std::string reading_case;  // A reading is `reading` over the counters of this named case.
  Formula reading;
  int digits = 2;  // With `decimals`: the fewest significant digits that an answer needs.
};

Question parse_question(const TomlNode& table);

// The numbers that this student gets. They depend on nothing but the arguments' names and values.
results::Params variant_of(const Question& question, const std::string& lesson_id,
                           const std::string& student);

// Every variant that some student can get.
std::vector<results::Params> all_variants(const Question& question);

}  // namespace warpschool::course
