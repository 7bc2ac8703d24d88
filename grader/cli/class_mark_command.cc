#include <fmt/format.h>

#include <algorithm>

#include "cli/class_output.h"
#include "cli/context.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/sheet.h"
#include "teaching/classroom/summary.h"

namespace warpschool::cli {
namespace {

using classroom::ClassRecord;
using classroom::Student;
using support::UsageError;

const Student& student_named(const ClassRecord& record, const std::string& name) {
  std::vector<const Student*> matches;
  std::vector<std::string> keys;
  for (const Student& student : record.students) {
    if (student.key == name) return student;
    if (!name.empty() && (student.id == name || student.lms_id == name || student.name == name))
      matches.push_back(&student);
    keys.push_back(student.key);
  }
  if (matches.size() == 1) return *matches.front();
  throw UsageError(support::printable(
      matches.empty()
          ? fmt::format("there is no student `{}`. Did you mean `{}`?", name,
                        support::nearest(name, keys))
          : fmt::format("`{}` could be `{}` or `{}`", name, matches[0]->key, matches[1]->key)));
}

const results::RubricRow& row_named(const classroom::Outcome& outcome, const std::string& name) {
  if (!outcome.card || outcome.card->rows.empty())
    throw UsageError("that work has no scorecard; leave out the question to set its whole score");
  std::vector<std::string> ids;
  for (const results::RubricRow& row : outcome.card->rows) {
    if (row.id == support::lowercase(name)) return row;
    ids.push_back(row.id);
  }
  throw UsageError(
      fmt::format("there is no question `{}`; the rows are {}", name, support::join(ids, ", ")));
}

void change_mark(const Arguments& arguments, const classroom::ClassFolder& folder,
                 const ClassRecord& record) {
  const Student& student = student_named(record, arguments.words[1]);
  const classroom::Column& column = record.column_named(arguments.words[2]);
  const classroom::Outcomes outcomes(folder, record);
  const classroom::Outcome outcome = outcomes.of(student, column);
  const results::RubricRow* const row =
      arguments.words.size() > 3 ? &row_named(outcome, arguments.words[3]) : nullptr;
  const classroom::Mark mark{
      student.key,
      column.lesson,
      row != nullptr ? row->id : "",
      classroom::number_in_cell(arguments.value("points").value_or("")).value_or(-1),
      arguments.value("comment").value_or(""),
      classroom::basis_of(student.work.at(column.lesson), row)};
  const double most = row != nullptr ? row->max_points : outcomes.max_points(column);
  if (arguments.has("clear")) {
    if (!classroom::remove_mark(folder, mark)) throw UsageError("there is no such mark to clear");
  } else if (mark.points < 0 || mark.points > most) {
    throw UsageError(fmt::format("give --points from 0 to {}, or --clear", most));
  } else {
    classroom::put_mark(folder, mark);
  }
  const classroom::Outcome after = classroom::Outcomes(folder, record).of(student, column);
  fmt::print("{} {}: {}\n", support::printable(student.key), column.lesson,
             after.points ? results::format_number(*after.points) : after.status);
}

ExitCode run(const Arguments& arguments) {
  const size_t words = arguments.words.size();
  const bool changes =
      arguments.has("points") || arguments.has("clear") || arguments.has("comment");
  if (words == 0 || words == 2 || words > 4 || (words == 1 && changes)) {
    throw UsageError(
        "give the folder alone to see what is waiting, or the folder, a student and a lesson to "
        "set a mark");
  }
  const classroom::ClassFolder folder = classroom::ClassFolder::open(arguments.words[0]);
  const support::FileLock lock = folder.lock();
  const ClassRecord record = folder.load();
  if (words > 1) change_mark(arguments, folder, record);
  const results::ClassSummary summary = write_class_output(folder, record);
  if (words == 1) print_class_notes("Waiting for you", summary.queue, summary.queue.size());
  if (summary.queue.empty()) fmt::print("Nothing is waiting for you.\n");
  return ExitCode::kPassed;
}

const Registration kMark({
    .name = "class mark",
    .audience = Audience::kInstructor,
    .words = "DIR [STUDENT LESSON [QUESTION]]",
    .summary = "Mark free text or override a score; list what waits",
    .options = {{"points", "P", "For the question or, without one, the whole lesson"},
                {"comment", "TEXT", "Shown in the student's feedback"},
                {"clear", "", "Take the mark back"}},
    .examples = {"class mark week1-graded", "class mark week1-graded s1234567 02 q3 --points 1.5",
                 "class mark week1-graded s1234567 01 --points 7 --comment 'Mask restored'"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
