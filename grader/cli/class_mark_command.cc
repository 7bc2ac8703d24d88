#include <fmt/format.h>

#include "cli/class_output.h"
#include "cli/context.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "teaching/classroom/marking.h"
#include "teaching/classroom/output.h"

namespace warpschool::cli {
namespace {

using classroom::ClassRecord;
using support::UsageError;

void change_mark(const Arguments& arguments, const classroom::ClassFolder& folder,
                 const ClassRecord& record) {
  const std::vector<std::string>& words = arguments.words;
  const classroom::MarkChange change = classroom::checked_change(
      classroom::Outcomes(folder, record),
      {words[1], words[2], words.size() > 3 ? words[3] : "", arguments.value("points").value_or(""),
       arguments.value("comment").value_or(""), arguments.has("clear")});
  classroom::change_marks(folder, {change});
  const classroom::Outcome after =
      classroom::Outcomes(folder, record)
          .of(record.student_named(change.mark.student), record.column_named(change.mark.lesson));
  fmt::print("{} {}: {}\n", support::printable(change.mark.student), change.mark.lesson,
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
  const results::ClassSummary summary = classroom::write_output(folder, record);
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
