#include "teaching/authoring/gradescope_results.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grading/hidden_check.h"
#include "grading/marking.h"
#include "grading/rubric.h"
#include "report/terminal.h"
#include "results/json.h"
#include "support/encoding.h"
#include "support/text.h"
#include "teaching/classroom/outcome.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::authoring {
namespace {

using Json = nlohmann::json;
using results::RubricRow;
using results::Scorecard;

// Gradescope has no empty cell, so the instructor searches the exported results for this.
constexpr const char* kFlag = "NEEDS REVIEW";
constexpr const char* kAtOnce = "visible";
constexpr const char* kAfterDeadline = "after_due_date";

struct Test {
  std::string name;
  const char* visibility = kAtOnce;
  bool passed = false;
  std::string output;
  double score = 0;
  double max_score = 0;
};

// There is no top-level score: Gradescope adds up the tests, and hides the sum with any of them.
std::string results_json(const std::string& output, const std::vector<Test>& tests) {
  Json json = {{"output", support::printable(output)}, {"output_format", "text"},
               {"test_output_format", "text"},         {"test_name_format", "text"},
               {"stdout_visibility", "hidden"},        {"tests", Json::array()}};
  for (const Test& test : tests) {
    json["tests"].push_back({{"name", test.name},
                             {"visibility", test.visibility},
                             {"status", test.passed ? "passed" : "failed"},
                             {"output", support::printable(test.output)},
                             {"output_format", "text"},
                             {"score", test.score},
                             {"max_score", test.max_score}});
  }
  return results::dump(json, 2) + "\n";
}

Test not_graded(const std::string& lesson, const std::string& cause, double max_score) {
  return {.name = lesson + ": NOT GRADED",
          .output = fmt::format("{}: {}\n"
                                "The 0 here is not your score. Submit again. If this message "
                                "appears again, tell your instructor.",
                                kFlag, cause),
          .max_score = max_score};
}

// The card that an edition without keys or hidden cases would give, and without the seed.
Scorecard without_keys(Scorecard card, const course::Lesson& lesson, const std::string& answers) {
  card = grading::without_hidden_cases(std::move(card), lesson);
  course::AnswerSheet sheet;
  if (card.answers_error.empty()) sheet = course::parse_answer_sheet(answers, "answers.toml");
  std::erase_if(card.rows, [](const RubricRow& row) { return !row.is_code(); });
  for (const course::Question& question : lesson.questions) {
    const grading::MarkingBasis basis =
        grading::basis_for(lesson, question, std::nullopt, sheet.student, {});
    card.rows.push_back(grading::mark_answer(question, sheet.answers[question.id], basis).row);
  }
  std::erase_if(card.vetoes, [](const results::Veto& veto) {
    return veto.kind == results::VetoKind::kMisconception;
  });
  card.keys_withheld = true;
  card.reproduce.clear();
  grading::settle(card);
  return card;
}

Test code_test(const Scorecard& card) {
  Test test{card.lesson + ": code", kAtOnce, card.code_passed && card.vetoes.empty(),
            report::render_scorecard(card, {})};
  for (const RubricRow& row : card.rows) {
    if (!row.is_code() || row.is_hidden) continue;
    test.score = course::as_points(test.score + row.points);
    test.max_score = course::as_points(test.max_score + row.max_points);
  }
  return test;
}

void add_hidden_tests(const Scorecard& card, const std::vector<classroom::OpenItem>& open,
                      std::vector<Test>& tests) {
  for (const RubricRow& row : card.rows) {
    if ((row.is_code() && !row.is_hidden) || row.max_points == 0) continue;
    tests.push_back({card.lesson + ": " + row.title, kAfterDeadline, row.points == row.max_points,
                     report::row_summary(row) + "\n" + support::join(row.feedback, "\n"),
                     row.points, row.max_points});
  }
  std::string verdict = report::verdict_text(card) + "\n";
  for (const results::Finding& finding : card.code.findings)
    verdict += grading::is_of_hidden_case(finding) ? report::render_finding(finding, "", {}) : "";
  for (const classroom::OpenItem& item : open)
    verdict += fmt::format("{}: {}\n", kFlag, support::trim(item.row + " " + item.text));
  tests.push_back({card.lesson + ": result", kAfterDeadline,
                   card.status == results::Status::kPassed && open.empty(), verdict});
}

Test ungraded_test(const classroom::Column& column, const classroom::Work& work,
                   const std::optional<Scorecard>& card) {
  if (work.missing) {
    return {.name = column.lesson + ": missing",
            .output = "No kernel of this lesson was found. Upload the zip from `./grade submit`.",
            .max_score = column.max_score};
  }
  if (!work.problem.empty()) return not_graded(column.lesson, work.problem, column.max_score);
  if (!card)
    return not_graded(column.lesson, "the run ended before this lesson was graded",
                      column.max_score);
  std::string cause = card->reason;
  for (const results::Finding& finding : card->code.findings)
    cause += "\n" + report::render_finding(finding, card->source, {});
  return not_graded(column.lesson, cause, column.max_score);
}

std::string text_at(const Json& object, const char* key) {
  const Json value = object.is_object() ? object.value(key, Json()) : Json();
  return value.is_string() ? value.get<std::string>() : value.is_number() ? value.dump() : "";
}

// The questions' numbers follow the id in the answers, so a friend's file would earn the friend's
// marks. Empty if the id is an uploader's, or Gradescope's roster has no ids to compare it with.
std::string doubt_about(const std::string& id, const std::string& metadata) {
  const Json json = Json::parse(metadata, nullptr, false);
  std::vector<std::string> sids;
  for (const Json& user : json.is_object() ? json.value("users", Json()) : Json()) {
    const std::string sid = text_at(user, "sid");
    const std::string email = text_at(user, "email");
    for (const std::string& known : {sid, email, email.substr(0, email.find('@'))}) {
      if (!id.empty() && classroom::plain_cell(known) == classroom::plain_cell(id)) return "";
    }
    if (!sid.empty()) sids.push_back(sid);
  }
  if (sids.empty()) return "";
  return fmt::format("the answers have {}, and the upload is from {}",
                     id.empty() ? "no student id" : "the student id " + id,
                     support::join(sids, ", "));
}

}  // namespace

std::string gradescope_results(const course::Course& course, const classroom::ClassFolder& folder,
                               const classroom::ClassRecord& record, const std::string& metadata) {
  const classroom::Student& student = record.students.at(0);
  const classroom::Outcomes outcomes(folder, record);
  std::vector<Test> tests;
  for (const classroom::Column& column : record.columns) {
    const classroom::Work& work = student.work.at(column.lesson);
    classroom::Outcome outcome = outcomes.of(student, column);
    if (!outcome.card || outcome.card->status == results::Status::kNotGraded) {
      tests.push_back(ungraded_test(column, work, outcome.card));
      continue;
    }
    tests.push_back(code_test(without_keys(*outcome.card,
                                           course.in(outcome.card->language).lesson(column.lesson),
                                           folder.store().get(work.answers))));
    const bool has_answers = !work.answers.empty() && outcome.card->answers_error.empty();
    if (const std::string doubt = has_answers ? doubt_about(outcome.card->student, metadata) : "";
        !doubt.empty()) {
      tests.push_back({.name = column.lesson + ": student id",
                       .output = fmt::format("{}: {}.\nSet your own with `./grade id`, answer the "
                                             "questions with your own numbers, and submit again.",
                                             kFlag, doubt)});
      outcome.open.push_back({"", doubt});
    }
    add_hidden_tests(*outcome.card, outcome.open, tests);
  }
  std::string output = "The points for questions and for hidden cases appear after the deadline.\n";
  if (!student.id.empty()) output += "Student id: " + student.id + "\n";
  for (const std::string& note : student.notes) output += "Note: " + note + "\n";
  return results_json(output, tests);
}

std::string ungraded_results(const std::vector<std::string>& lessons) {
  std::vector<Test> tests;
  tests.reserve(lessons.size());
  for (const std::string& lesson : lessons)
    tests.push_back(not_graded(lesson, "the grader could not run; its log says why", 0));
  return results_json("This submission was not graded.\n", tests);
}

}  // namespace warpschool::authoring
