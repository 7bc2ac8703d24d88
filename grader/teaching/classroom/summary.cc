#include "teaching/classroom/summary.h"

#include <algorithm>

#include "report/wording.h"

namespace warpschool::classroom {
namespace {

using results::CommonMistake;

constexpr size_t kMostMistakes = 10;
constexpr size_t kStudentsNamed = 3;

class MistakeCount {
 public:
  void add(const results::Scorecard& card, const std::string& student) {
    // The first error is the cause, and the others mostly follow from it.
    const auto error = std::ranges::find_if(card.code.findings, &results::Finding::is_error);
    if (error != card.code.findings.end())
      count(std::string(results::name_of(error->kind)), error->message, student);
    for (const results::RubricRow& row : card.rows) {
      const bool wrong =
          row.state == results::RowState::kWrong || row.state == results::RowState::kPartial;
      if (wrong && !row.feedback.empty())
        count(row.title, results::quote(row.feedback.front()), student);
    }
  }

  std::vector<CommonMistake> commonest() const {
    std::vector<CommonMistake> sorted;
    sorted.reserve(mistakes_.size());
    for (const auto& [key, mistake] : mistakes_) sorted.push_back(mistake);
    std::ranges::stable_sort(sorted, std::greater(), &CommonMistake::students);
    sorted.resize(std::min(sorted.size(), kMostMistakes));
    return sorted;
  }

 private:
  // Students get different numbers, and make the same mistakes with them.
  void count(const std::string& kind, const results::Phrase& told, const std::string& student) {
    CommonMistake& mistake =
        mistakes_.try_emplace(kind + outline_of(told), CommonMistake{kind, report::worded(told)})
            .first->second;
    if (mistake.students++ < kStudentsNamed) mistake.some_students.push_back(student);
  }

  std::map<std::string, CommonMistake> mistakes_;
};

results::LessonSummary summarise_lesson(const Outcomes& outcomes, const Column& column,
                                        std::vector<results::ClassNote>& queue) {
  results::LessonSummary summary{column.lesson, column.title, outcomes.max_points(column)};
  MistakeCount mistakes;
  double scored = 0;
  for (const Student& student : outcomes.record().students) {
    const Outcome outcome = outcomes.of(student, column);
    ++summary.statuses[outcome.status];
    if (outcome.card) mistakes.add(*outcome.card, student.key);
    for (const auto& [row, text] : outcome.open) {
      queue.push_back({student.key, row.empty() ? column.lesson : column.lesson + " " + row, text});
    }
    if (!outcome.points) continue;
    ++summary.scores[static_cast<int>(*outcome.points)];
    summary.mean += (*outcome.points - summary.mean) / ++scored;
  }
  summary.mistakes = mistakes.commonest();
  return summary;
}

}  // namespace

results::ClassSummary summarise(const Outcomes& outcomes) {
  const ClassRecord& record = outcomes.record();
  results::ClassSummary summary{record.students.size()};
  for (const Column& column : record.columns)
    summary.lessons.push_back(summarise_lesson(outcomes, column, summary.queue));
  for (const std::string& note : record.notes) summary.notes.push_back({"", "", note});
  for (const Student& student : record.students) {
    for (const std::string& note : student.notes) summary.notes.push_back({student.key, "", note});
  }
  return summary;
}

}  // namespace warpschool::classroom
