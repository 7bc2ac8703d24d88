#include <fmt/format.h>

#include <algorithm>

#include "report/terminal.h"
#include "report/wording.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::format_number;
using results::RowState;
using results::Scorecard;
using results::Status;
using support::printable;

constexpr size_t kMostFindings = 5;
constexpr size_t kMostOutputLines = 12;
constexpr size_t kMostPracticeLines = 100;
constexpr size_t kMostOutputColumns = 200;

std::string render_findings(const Scorecard& card, const Style& style) {
  const std::vector<results::Finding>& findings = card.code.findings;
  std::string text;
  for (size_t i = 0; i < std::min(findings.size(), kMostFindings); ++i) {
    text +=
        render_finding(findings[i], findings[i].file == card.file ? card.source : "", style) + "\n";
  }
  if (findings.size() > kMostFindings) {
    text += fmt::format("... and {}. Start with the first.\n\n",
                        support::counted(findings.size() - kMostFindings, "more finding"));
  }
  if (!card.answers_error.empty()) {
    text += wrap("the answers cannot be read", style.paint(Tone::kBad, "error:") + " ") +
            wrap(printable(card.answers_error), "  ") + "\n";
  }
  return text;
}

std::string render_output(const Scorecard& card, const Style& style) {
  const std::vector<std::string> lines = support::split_lines(card.code.output);
  if (lines.empty()) return "";
  const size_t most = card.practice ? kMostPracticeLines : kMostOutputLines;
  std::string text =
      fmt::format("Your code printed, with {}:\n", results::to_string(card.code.shown_case));
  for (size_t i = 0; i < std::min(lines.size(), most); ++i) {
    text += style.paint(Tone::kFaint, "  > ") + printable(lines[i].substr(0, kMostOutputColumns)) +
            "\n";
  }
  return text + (lines.size() > most ? "  > ... and more\n\n" : "\n");
}

std::string points_of(const results::RubricRow& row) {
  return row.state == RowState::kUnmarked ? "?" : format_number(row.points);
}

// Of the title, and of the numbers on either side of the slash.
struct RowWidths {
  size_t title = 22;
  size_t points = 4;
  size_t max_points = 1;
};

RowWidths widths_of(const std::vector<results::RubricRow>& rows) {
  RowWidths widths;
  for (const results::RubricRow& row : rows) {
    widths = {std::max(widths.title, row.title.size() + 1),
              std::max(widths.points, points_of(row).size()),
              std::max(widths.max_points, format_number(row.max_points).size())};
  }
  return widths;
}

std::string render_row(const results::RubricRow& row, RowWidths widths, const Style& style) {
  if (row.max_points == 0 && row.state == RowState::kUnanswered) return "";
  const Tone tone = row.state == RowState::kRight ? Tone::kGood
                    : row.state == RowState::kWrong || row.state == RowState::kUnreadable
                        ? Tone::kBad
                        : Tone::kWarning;
  const std::string points = fmt::format("{:>{}}/{:<{}}", points_of(row), widths.points,
                                         format_number(row.max_points), widths.max_points);
  std::string text = fmt::format("  {:<{}}{}  {}\n", row.title, widths.title,
                                 style.paint(tone, points), row_summary(row));
  for (const std::string& feedback : row.feedback) text += wrap(printable(feedback), "      ");
  return text;
}

// The id of a question that is not answered yet, and whose answer is this figure. Else empty.
std::string question_asking_for(double figure, const Scorecard& card) {
  if (card.practice) return "";
  for (const auto& [id, reading] : card.code.readings) {
    // Watch mode leaves out the rows of unanswered questions.
    const auto row = std::ranges::find(card.rows, id, &results::RubricRow::id);
    if (reading == figure && (row == card.rows.end() || row->state == RowState::kUnanswered))
      return id;
  }
  return "";
}

std::string budget_text(const results::BudgetResult& budget, const Scorecard& card) {
  const std::string question = question_asking_for(budget.measured, card);
  if (budget.passed && !question.empty())
    return fmt::format("{}: shown when you have answered question `{}`", budget.name, question);
  return fmt::format("{}: {} ({}), with {}", budget.name, format_number(budget.measured),
                     worded(budget.limit), results::to_string(budget.params));
}

// A budget that applies to several cases is shown once: for the first that broke it, if any did.
std::string render_budgets(const Scorecard& card, const Style& style) {
  std::vector<results::BudgetResult> shown;
  for (const results::BudgetResult& budget : card.code.budgets) {
    const auto earlier = std::ranges::find(shown, budget.name, &results::BudgetResult::name);
    if (earlier == shown.end()) {
      shown.push_back(budget);
    } else if (earlier->passed && !budget.passed) {
      *earlier = budget;
    }
  }
  std::string text;
  for (const results::BudgetResult& budget : shown) {
    text += wrap(budget_text(budget, card), "  Budget  " +
                                                (budget.passed ? style.paint(Tone::kGood, "met ")
                                                               : style.paint(Tone::kBad, "MISS")) +
                                                "  ");
  }
  return text;
}

std::string render_timing(const std::string& name, const results::Timing& timing) {
  return fmt::format("    {:<17}{:.4g} ms  (p20 {:.4g}, p80 {:.4g})\n", name, timing.median_ms,
                     timing.p20_ms, timing.p80_ms);
}

std::string render_speed(const results::Speed& speed) {
  std::string text = wrap(fmt::format("Speed on {}, {}", speed.gpu, speed.size), "  ");
  if (speed.student.samples > 0) {
    text += render_timing("yours", speed.student) +
            render_timing(speed.reference_name, speed.reference);
    text += fmt::format("    ratio {:.3f}, {:.0f} GB/s", speed.ratio, speed.gb_per_s);
    if (speed.share_of_peak > 0)
      text += fmt::format(", {:.0f}% of peak", 100 * speed.share_of_peak);
    text += speed.tflops >= 1 ? fmt::format(", {:.1f} TFLOP/s\n", speed.tflops) : "\n";
  }
  text += speed.score ? fmt::format("    speed score {}/100{}\n", *speed.score,
                                    speed.inconclusive ? " (inconclusive)" : "")
                      : "    no speed score\n";
  for (const results::Phrase& notice : speed.notices)
    text += wrap(printable(worded(notice)), "    ");
  return text;
}

std::string_view evidence_text(results::Evidence evidence) {
  if (evidence == results::Evidence::kStatic) return "the source alone (nothing ran)";
  return results::name_of(evidence);
}

std::string what_is_missing(const Scorecard& card) {
  std::vector<std::string> needs;
  if (!card.code_passed && !card.passes_by_points)
    needs.emplace_back("code that passes every check");
  if (!card.vetoes.empty()) needs.emplace_back("no veto");
  if ((!card.keys_withheld || card.passes_by_points) && card.score.value_or(0) < card.pass_mark)
    needs.push_back(format_number(card.pass_mark) + " points");
  return "Still needed: " + support::join(needs, ", ") + ".";
}

std::string points_to_come(const Scorecard& card) {
  double points = 0;
  for (const results::RubricRow& row : card.rows)
    points += row.state == RowState::kUnmarked ? row.max_points : 0;
  if (!card.passes_by_points || points == 0) return "";
  return fmt::format(" Your instructor will grade {} more {}.", format_number(points),
                     points == 1 ? "point" : "points");
}

}  // namespace

std::string row_summary(const results::RubricRow& row) {
  if (row.is_hidden && row.state == RowState::kUnmarked) return "hidden; your instructor runs them";
  if (row.is_code()) return row.answer.empty() ? "not run" : row.answer;
  constexpr std::array<std::string_view, 6> kWords = {
      "right",        "partly right",   "wrong",
      "not answered", "cannot be read", "answered; not graded here"};
  return std::string(kWords.at(static_cast<size_t>(row.state)));
}

std::string verdict_text(const Scorecard& card) {
  if (card.status == Status::kNotGraded) return "Not graded: " + card.reason;
  if (card.practice)
    return card.code_passed ? "Practice: the code passes every check. There is no score."
                            : "Practice: the code does not pass every check. There is no score.";
  const std::string score =
      format_number(card.score.value_or(0)) + "/" + format_number(card.max_score);
  if (card.status == Status::kPassed) return score + ", passed." + points_to_come(card);
  if (card.status == Status::kIncomplete)
    return score + " so far. The code passes, and your instructor will grade the rest.";
  return score + ", not passed. " + what_is_missing(card) + points_to_come(card);
}

std::string render_scorecard(const Scorecard& card, const Style& style) {
  std::string text = render_findings(card, style) + render_output(card, style);
  text += fmt::format(
      "{}  {}\n",
      style.paint(Tone::kStrong,
                  card.lesson + ": " + card.title +
                      (card.language == results::Language::kTriton ? ", in Triton" : "")),
      style.paint(Tone::kFaint, fmt::format("evidence: {}", evidence_text(card.code.evidence))));
  const RowWidths widths = widths_of(card.rows);
  for (const results::RubricRow& row : card.rows) text += render_row(row, widths, style);
  text += render_budgets(card, style);
  if (card.code.speed) text += render_speed(*card.code.speed);
  for (const results::Veto& veto : card.vetoes)
    text += wrap(printable(worded(veto.message)), "  " + style.paint(Tone::kBad, "VETO") + "  ");
  for (const std::string& notice : card.code.notices) text += wrap(printable(notice), "  Note: ");

  const Tone tone = card.status == Status::kPassed   ? Tone::kGood
                    : card.status == Status::kFailed ? Tone::kBad
                                                     : Tone::kWarning;
  for (const std::string& line : support::split_lines(wrap(printable(verdict_text(card)), "  ")))
    text += style.paint(tone, line) + "\n";
  if (!card.code_passed && !card.code.cases.empty() && !card.reproduce.empty()) {
    text += style.paint(Tone::kFaint, "  To reproduce: " + printable(card.reproduce)) + "\n";
  }
  return text;
}

}  // namespace warpschool::report
