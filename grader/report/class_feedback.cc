#include "report/class_feedback.h"

#include <fmt/format.h>

#include <set>

#include "report/highlight.h"
#include "report/html.h"
#include "report/terminal.h"
#include "report/wording.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::format_number;
using results::RowState;
using results::Scorecard;

constexpr size_t kMostFindings = 5;

// How the recorded mark came about, a sentence at a time.
std::vector<std::string> mark_lines(const LessonFeedback& lesson) {
  std::vector<std::string> lines;
  if (!lesson.lateness.empty()) lines.push_back("Handed in " + lesson.lateness + ".");
  if (!lesson.points) {
    lines.emplace_back("There is no score yet. Your instructor will look at this work.");
    return lines;
  }
  const bool adjusted = !lesson.adjustments.empty();
  const auto out_of = [&](double points) {
    return format_number(points) + "/" + format_number(lesson.max_points);
  };
  lines.push_back(fmt::format("{}: {}{}", adjusted ? "Earned" : "Recorded", out_of(lesson.earned),
                              lesson.overridden ? ", set by your instructor" : ""));
  if (!lesson.comment.empty()) lines.push_back(lesson.comment);
  for (const auto& [points, reason, comment] : lesson.adjustments) {
    lines.push_back(fmt::format("{}{} {}{}", points > 0 ? "+" : "", format_number(points), reason,
                                comment.empty() ? "" : ": " + comment));
  }
  if (adjusted) lines.push_back("Recorded: " + out_of(*lesson.points));
  return lines;
}

std::string rubric_html(const Scorecard& card) {
  std::vector<std::vector<std::string>> rows;
  for (const results::RubricRow& row : card.rows) {
    if (row.max_points == 0 && row.state == RowState::kUnanswered) continue;
    const char* const tone = row.state == RowState::kRight   ? "chip good"
                             : row.state == RowState::kWrong ? "chip bad"
                                                             : "chip warn";
    std::string result = element("span", tone, escape_html(row_summary(row)));
    if (!row.is_code() && !row.answer.empty())
      result += element("div", "faint", "You answered: " + escape_html(row.answer));
    for (const std::string& line : row.feedback) result += element("div", "", prose_html(line));
    rows.push_back({escape_html(row.title),
                    (row.state == RowState::kUnmarked ? "?" : format_number(row.points)) + "/" +
                        format_number(row.max_points),
                    result});
  }
  return rows.empty() ? "" : table_html({"Part", ">Points", "Result"}, rows);
}

std::string source_html(const Scorecard& card) {
  std::set<int> blamed;
  for (const results::Finding& finding : card.code.findings) {
    if (finding.file == card.file) blamed.insert(finding.line);
  }
  std::string lines;
  int number = 0;
  for (const CodeLine& line : highlight(card.source, results::name_of(card.language))) {
    const std::string html =
        element("span", "faint", fmt::format("{:>3}  ", ++number)) + code_line_html(line);
    lines += (blamed.contains(number) ? element("mark", "", html) : html) + "\n";
  }
  return element("details", "",
                 element("summary", "", "The kernel that was graded") + element("pre", "", lines));
}

std::string card_html(const Scorecard& card) {
  std::string html;
  const auto add_callout = [&](const char* classes, const std::string& text) {
    html += element("p", classes, prose_html(text));
  };
  if (card.status == results::Status::kNotGraded) add_callout("callout warn", verdict_text(card));
  for (const results::Veto& veto : card.vetoes)
    add_callout("callout bad", "Veto: " + worded(veto.message));
  if (!card.answers_error.empty())
    add_callout("callout bad", "The answers cannot be read: " + card.answers_error);
  html += rubric_html(card);
  for (size_t i = 0; i < std::min(card.code.findings.size(), kMostFindings); ++i) {
    const results::Finding& finding = card.code.findings[i];
    html += element(
        "pre", "",
        escape_html(render_finding(finding, finding.file == card.file ? card.source : "", {})));
  }
  if (!card.code_passed && !card.code.cases.empty() && !card.reproduce.empty())
    html += element("p", "", "To reproduce: " + element("code", "", escape_html(card.reproduce)));
  return html + source_html(card) +
         element("details", "",
                 element("summary", "", "The whole scorecard, with budgets and output") +
                     element("pre", "", escape_html(render_scorecard(card, {}))));
}

}  // namespace

std::string feedback_text(const StudentFeedback& feedback) {
  std::string text = support::printable(fmt::format("Feedback for {}\n", feedback.name));
  for (const LessonFeedback& lesson : feedback.lessons) {
    text += fmt::format("\n==== {} ====\n\n", lesson.lesson);
    text += lesson.card ? render_scorecard(*lesson.card, {})
                        : wrap(support::printable(lesson.problem), "  ");
    for (const std::string& line : mark_lines(lesson)) text += wrap(support::printable(line), "  ");
  }
  return text;
}

std::string feedback_html(const StudentFeedback& feedback) {
  std::string body =
      element("p", "eyebrow", "Feedback for") + element("h1", "", escape_html(feedback.name));
  for (const LessonFeedback& lesson : feedback.lessons) {
    std::string mark;
    for (const std::string& line : mark_lines(lesson))
      mark += element("div", "", escape_html(line));
    body += element("h2", "", escape_html(lesson.lesson + ": " + lesson.title)) +
            element("div", lesson.points ? "callout" : "callout warn", mark) +
            (lesson.card ? card_html(*lesson.card) : element("p", "", prose_html(lesson.problem)));
  }
  return page_html({.title = "Feedback for " + feedback.name,
                    .body = element("main", "wide", body),
                    .assets = {"class.css"}});
}

}  // namespace warpschool::report
