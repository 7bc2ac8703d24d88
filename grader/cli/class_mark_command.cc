#include <fmt/format.h>

#include "cli/class_output.h"
#include "cli/context.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/marking.h"
#include "teaching/classroom/marks_sheet.h"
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

ExitCode write_sheet(const Arguments& arguments, const fs::path& file,
                     const classroom::Outcomes& outcomes) {
  if (fs::exists(file) && !confirm(arguments, fmt::format("Replace {}?", file.string())))
    return ExitCode::kNotPassed;
  support::write_file_atomically(fs::absolute(file), classroom::marks_sheet(outcomes).to_csv());
  fmt::print(
      "Fill in the columns `points` and `comment`, save it as CSV, then run:\n  {} class mark {} "
      "--from {}\n",
      study::program_name(), support::shell_word(arguments.words[0]),
      support::shell_word(file.string()));
  return ExitCode::kPassed;
}

void read_sheet(const Arguments& arguments, const std::string& file,
                const classroom::Outcomes& outcomes) {
  const std::vector<classroom::MarkChange> changes = classroom::changes_in(
      classroom::Sheet::load(file, arguments.value("encoding").value_or("")), file, outcomes);
  classroom::change_marks(outcomes.folder(), changes);
  fmt::print("Took {} from {}.\n", support::counted(changes.size(), "mark"), file);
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
  const std::optional<std::string> output = arguments.value("output");
  const std::optional<std::string> from = arguments.value("from");
  if ((output && from) || ((output || from) && words > 1))
    throw UsageError("give the folder alone with --output or --from, and only one of the two");
  const classroom::ClassFolder folder = classroom::ClassFolder::open(arguments.words[0]);
  const support::FileLock lock = folder.lock();
  const ClassRecord record = folder.load();
  if (output) return write_sheet(arguments, *output, {folder, record});
  if (from) read_sheet(arguments, *from, {folder, record});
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
    .summary = "List what is waiting; give marks singly or from a sheet",
    .options = {{"points", "P", "For a question, bonus, deduction, late, or the lesson"},
                {"comment", "TEXT", "Shown in the student's feedback"},
                {"clear", "", "Remove the mark"},
                {"output", "FILE", "Write a sheet to fill in with marks"},
                {"from", "FILE", "Take the marks from that sheet"},
                kEncoding},
    .examples = {"class mark week1-graded", "class mark week1-graded s1234567 02 q3 --points 1.5",
                 "class mark week1-graded s1234567 01 --points 7 --comment 'Mask fixed'",
                 "class mark week1-graded s1234567 01 bonus --points 1",
                 "class mark week1-graded --output marks.csv"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
