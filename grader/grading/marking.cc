#include "grading/marking.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "course/precision.h"
#include "course/typed_answer.h"
#include "results/say.h"
#include "support/text.h"

namespace warpschool::grading {
namespace {

using course::QuestionKind;
using results::RowState;

using Letters = std::vector<std::string>;

// An answer whose form is right.
struct Reply {
  double number = 0;
  Letters letters;
  std::string because;
};

Reply read_reply(const course::Question& question, const course::Answer& answer) {
  Reply reply;
  if (question.kind == QuestionKind::kChain) {
    reply.letters = course::read_letters(answer.answer, question.options);
  } else if (question.kind == QuestionKind::kChoice) {
    reply.letters = {course::read_letter(answer.answer, question.options)};
  } else {
    reply.number = course::read_number(answer.answer, question);
  }
  return reply;
}

size_t longest_common_order(const Letters& first, const Letters& second) {
  std::vector lengths(first.size() + 1, std::vector<size_t>(second.size() + 1));
  for (size_t i = 0; i < first.size(); ++i) {
    for (size_t j = 0; j < second.size(); ++j) {
      lengths[i + 1][j + 1] = first[i] == second[j]
                                  ? lengths[i][j] + 1
                                  : std::max(lengths[i][j + 1], lengths[i + 1][j]);
    }
  }
  return lengths.back().back();
}

class Marker {
 public:
  Marker(const course::Question& question, const MarkingBasis& basis, Marked& marked)
      : question_(question), basis_(basis), key_(*basis.key), marked_(marked) {}

  // The share of the points that the reply earns.
  double share(const Reply& reply) {
    if (question_.kind == QuestionKind::kChain) return chain_share(reply.letters);
    const bool right = question_.kind == QuestionKind::kChoice
                           ? judge_letter(reply.letters[0], key_.letters[0])
                           : judge_number(reply.number);
    if (question_.reasons.empty()) return right ? 1 : 0;
    const bool explained = !reply.because.empty() && judge_letter(reply.because, key_.because);
    if (right && reply.because.empty())
      say("The answer is right. For full points, give the reason too: fill in `because`.");
    return right ? (explained ? 1 : 0.5) : 0;
  }

 private:
  void say(const std::string& text) { marked_.row.feedback.push_back(text); }
  std::string text_of(const course::VariantText& text) const {
    return course::expand(text, basis_.variant);
  }

  void say_otherwise(const std::string& lead) {
    say(key_.otherwise.text.empty() ? lead : lead + " " + text_of(key_.otherwise));
  }

  void veto(const results::Phrase& answer) {
    marked_.vetoes.push_back(
        {results::VetoKind::kMisconception,
         results::say<"veto.misconception(question, answer)">(question_.title, answer)});
  }

  void reject(const std::string& letter) {
    const auto why = key_.why_not.find(letter);
    say(fmt::format("Not ({}).{}", letter,
                    why == key_.why_not.end() ? "" : " " + text_of(why->second)));
    if (key_.misconceptions.contains(letter)) veto(results::say<"answer.letter(letter)">(letter));
  }

  bool judge_letter(const std::string& given, const std::string& right) {
    if (given != right) reject(given);
    return given == right;
  }

  bool close(double given, double right) const {
    constexpr double kRoundoff = 1e-9;
    return std::abs(given - right) <= (key_.tolerance + kRoundoff) * std::abs(right);
  }

  bool rounds(double given, double exact) const {
    return question_.decimals && course::is_rounding_of(given, exact, question_.digits);
  }

  bool judge_number(double given) {
    const double right = basis_.reading ? *basis_.reading : key_.number.evaluate(basis_.variant);
    if (close(given, right)) return true;
    const std::string lead = fmt::format("Not {}.", results::format_number(given));
    const course::Trap* near = nullptr;
    for (const course::Trap& trap : key_.traps) {
      const double trapped = trap.answer.evaluate(basis_.variant);
      if (near == nullptr && rounds(given, trapped)) near = &trap;
      if (!close(given, trapped)) continue;
      if (trap.misconception) veto(results::say<"answer.number(number)">(given));
      say(lead + " " + text_of(trap.why));
      return false;
    }
    if (rounds(given, right)) {
      if (near == nullptr) return true;
      say(fmt::format(
          "{} has too few digits: it could be the right answer or a wrong one. Give more digits.",
          results::format_number(given)));
    } else if (near != nullptr) {
      say(lead + " " + text_of(near->why));
    } else if (question_.decimals && course::is_rounding_of(given, right, 1)) {
      say(fmt::format("{} Give at least {} significant digits.", lead, question_.digits));
    } else {
      say_otherwise(lead);
    }
    return false;
  }

  // Each true step in its place earns a share, and each false one takes a share away.
  double chain_share(const Letters& picked) {
    size_t true_steps = 0;
    for (const std::string& letter : picked) {
      if (std::ranges::count(key_.letters, letter) > 0) {
        ++true_steps;
      } else {
        reject(letter);
      }
    }
    const size_t missing = key_.letters.size() - true_steps;
    if (missing > 0)
      say(fmt::format("{} missing.", missing == 1 ? "One true step is"
                                                  : fmt::format("{} true steps are", missing)));
    const size_t in_order = longest_common_order(picked, key_.letters);
    if (in_order < true_steps)
      say_otherwise("The true steps are not in the order of cause and effect.");
    const double earned =
        static_cast<double>(in_order) - static_cast<double>(picked.size() - true_steps);
    return std::max(0.0, earned / static_cast<double>(key_.letters.size()));
  }

  const course::Question& question_;
  const MarkingBasis& basis_;
  const course::Key& key_;
  Marked& marked_;
};

// With three significant digits, or as many more as it takes to be marked right.
std::string shortest_right(double value, const course::Question& question,
                           const MarkingBasis& basis) {
  constexpr int kMostDigits = 15;
  for (int digits = 3; digits <= kMostDigits && value != std::floor(value); ++digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    const double rounded = std::stod(text);
    Marked scratch;
    if (text.find("e+") == std::string::npos &&
        Marker(question, basis, scratch).share({rounded, {}, basis.key->because}) == 1) {
      return text;
    }
  }
  return fmt::format("{}", value);
}

}  // namespace

Marked mark_answer(const course::Question& question, const course::Answer& answer,
                   const MarkingBasis& basis) {
  Marked marked{
      {question.id, question.title, RowState::kUnanswered, 0, question.points, answer.answer}};
  results::RubricRow& row = marked.row;
  if (answer.answer.empty()) return marked;
  if (!answer.because.empty()) row.answer += ", because " + answer.because;
  row.state = RowState::kUnmarked;
  if (question.kind == QuestionKind::kText) return marked;

  Reply reply;
  try {
    reply = read_reply(question, answer);
    if (!answer.because.empty() && !question.reasons.empty())
      reply.because = course::read_letter(answer.because, question.reasons);
  } catch (const course::UnreadableAnswer& error) {
    row.state = RowState::kUnreadable;
    row.feedback = {error.what()};
    return marked;
  }
  if (basis.key == nullptr) {
    if (reply.because.empty() && !question.reasons.empty()) row.feedback = {"`because` is empty."};
    return marked;
  }
  if (question.kind == QuestionKind::kReading && !basis.reading) {
    row.state = RowState::kWrong;
    row.feedback = {
        "The answer is measured from your own kernel. First make the kernel give right results and "
        "meet its budgets."};
    return marked;
  }
  const double share = Marker(question, basis, marked).share(reply);
  // Partial credit comes in half points, and never rounds up to full marks.
  row.points = share == 1 ? question.points : std::floor(share * question.points * 2) / 2;
  row.state = share == 1       ? RowState::kRight
              : row.points > 0 ? RowState::kPartial
                               : RowState::kWrong;
  return marked;
}

MarkingBasis basis_for(const course::Lesson& lesson, const course::Question& question,
                       const std::optional<course::Keys>& keys, const std::string& student,
                       const std::map<std::string, double>& readings) {
  MarkingBasis basis{.variant = course::variant_of(question, lesson.id(), student)};
  if (keys && keys->contains(question.id)) basis.key = &keys->at(question.id);
  if (readings.contains(question.id)) basis.reading = readings.at(question.id);
  return basis;
}

course::Answer right_answer(const course::Question& question, const MarkingBasis& basis) {
  const course::Key& key = *basis.key;
  if (!key.letters.empty()) return {support::join(key.letters, " "), key.because};
  if (question.kind == QuestionKind::kReading && !basis.reading) return {};
  const double value = basis.reading ? *basis.reading : key.number.evaluate(basis.variant);
  return {shortest_right(value, question, basis), key.because};
}

}  // namespace warpschool::grading
