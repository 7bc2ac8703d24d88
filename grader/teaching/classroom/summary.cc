#include "teaching/classroom/summary.h"

#include <algorithm>

#include "report/wording.h"
#include "support/text.h"

namespace warpschool::classroom {
namespace {

using results::CommonMistake;
using results::RowState;

constexpr size_t kMostMistakes = 10;
constexpr size_t kStudentsNamed = 3;

class MistakeCount {
 public:
  void add(const results::Scorecard& card, const std::set<std::string>& marked_rows,
           const std::string& student) {
    // The first error is the cause, and the others mostly follow from it.
    const auto error = std::ranges::find_if(card.code.findings, &results::Finding::is_error);
    if (error != card.code.findings.end())
      count(std::string(results::name_of(error->kind)), error->message, student);
    for (const results::RubricRow& row : card.rows) {
      const bool wrong = row.state == RowState::kWrong || row.state == RowState::kPartial;
      if (wrong && !row.feedback.empty() && !marked_rows.contains(row.id))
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

// Adds the student to the count of each such question, and returns how many there are.
size_t count_unanswered(const results::Scorecard& card, results::LessonSummary& lesson) {
  size_t count = 0;
  for (const results::RubricRow& row : card.rows) {
    if (row.is_code() || row.max_points == 0 || row.state != RowState::kUnanswered) continue;
    ++lesson.unanswered[row.title];
    ++count;
  }
  return count;
}

void add_lesson(const Outcomes& outcomes, const Column& column, results::ClassSummary& summary) {
  results::LessonSummary lesson{column.lesson, column.title, outcomes.max_points(column)};
  MistakeCount mistakes;
  std::map<int, std::vector<std::string>> twins;
  double scored = 0;
  auto line = summary.students.begin();
  for (const Student& student : outcomes.record().students) {
    const Outcome outcome = outcomes.of(student, column);
    const Work& work = student.work.at(column.lesson);
    const bool was_read = outcome.card && outcome.card->answers_error.empty();
    (line++)->cells.push_back({outcome.status, outcome.points, describe_lateness(work),
                               was_read ? count_unanswered(*outcome.card, lesson) : 0,
                               work.twins > 0});
    ++lesson.statuses[outcome.status];
    if (work.twins > 0) twins[work.twins].push_back(student.key);
    if (outcome.card) mistakes.add(*outcome.card, outcome.marked_rows, student.key);
    for (const auto& [row, text] : outcome.open)
      summary.queue.push_back(
          {student.key, row.empty() ? column.lesson : column.lesson + " " + row, text});
    if (!outcome.points) continue;
    ++lesson.scores[static_cast<int>(*outcome.points)];
    lesson.mean += (*outcome.points - lesson.mean) / ++scored;
  }
  lesson.mistakes = mistakes.commonest();
  summary.lessons.push_back(std::move(lesson));
  for (const auto& [set, keys] : twins)
    summary.twins.push_back({"", column.lesson, support::join(keys, ", ")});
}

void note_unused_marks(const Outcomes& outcomes, std::vector<results::ClassNote>& notes) {
  std::set<std::string> known;
  for (const Student& student : outcomes.record().students) known.insert(student.key);
  for (const Mark& mark : outcomes.marks()) {
    if (known.insert(mark.student).second)
      notes.push_back(
          {mark.student, "", "has marks of yours, and is no longer among the submissions"});
  }
  // The first release set a damaged file aside, and went on without its marks.
  if (fs::exists(outcomes.folder().marks_file().string() + ".damaged"))
    notes.push_back(
        {"", "", "the marks in marks.json.damaged do not count; enter them again, then remove it"});
}

}  // namespace

results::ClassSummary summarise(const Outcomes& outcomes) {
  const ClassRecord& record = outcomes.record();
  results::ClassSummary summary{.absent = record.absent};
  const std::vector<std::string> names = record.file_names();
  for (size_t i = 0; i < names.size(); ++i) {
    const Student& student = record.students[i];
    summary.students.push_back(
        {student.key, student.id, student.members, "feedback/" + names[i] + ".html"});
  }
  for (const Column& column : record.columns) add_lesson(outcomes, column, summary);
  note_unused_marks(outcomes, summary.notes);
  for (const std::string& note : record.notes) summary.notes.push_back({"", "", note});
  for (const std::string& name : record.absent)
    summary.notes.push_back({"", "", name + " is on the roster, and no submission matches"});
  for (const Student& student : record.students) {
    for (const std::string& note : student.notes) summary.notes.push_back({student.key, "", note});
  }
  return summary;
}

}  // namespace warpschool::classroom
