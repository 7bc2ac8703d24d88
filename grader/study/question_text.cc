#include "study/question_text.h"

#include <fmt/format.h>

#include "support/text.h"

namespace warpschool::study {
namespace {

using course::QuestionKind;
using report::Tone;

std::string options_text(const course::Options& options, const results::Params& variant,
                         const report::Style& style) {
  std::string text;
  for (const auto& [letter, option] : options) {
    text += report::wrap(support::trim(course::expand(option, variant)),
                         "    " + style.paint(Tone::kAccent, "(" + letter + ")") + " ");
  }
  return text;
}

}  // namespace

std::string question_text(const course::Question& question, const results::Params& variant,
                          const report::Style& style) {
  const std::string worth = question.points == 0
                                ? "optional"
                                : fmt::format("{} point{}", results::format_number(question.points),
                                              question.points == 1 ? "" : "s");
  return fmt::format("{}  {}\n{}{}", style.paint(Tone::kStrong, question.title),
                     style.paint(Tone::kFaint, fmt::format("[{}], {}", question.id, worth)),
                     report::wrap(support::trim(course::expand(question.prompt, variant)), "  "),
                     options_text(question.options, variant, style));
}

std::string reasons_text(const course::Question& question, const results::Params& variant,
                         const report::Style& style) {
  if (question.reasons.empty()) return "";
  return "  Because:\n" + options_text(question.reasons, variant, style);
}

std::string answer_form(const course::Question& question) {
  switch (question.kind) {
    case QuestionKind::kChoice:
      return "one letter";
    case QuestionKind::kChain:
      return "the letters of the true steps, from cause to effect";
    case QuestionKind::kText:
      return "in your own words";
    default:
      const std::string unit = question.unit.empty() ? "" : ", in " + question.unit;
      if (!question.decimals) return "a whole number" + unit;
      return fmt::format(
          "a number{}, to at least {}", unit,
          support::counted(static_cast<uint64_t>(question.digits), "significant digit"));
  }
}

}  // namespace warpschool::study
