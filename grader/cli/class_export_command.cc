#include <fmt/format.h>

#include "cli/class_output.h"
#include "cli/context.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/lms_export.h"

namespace warpschool::cli {
namespace {

using support::UsageError;

ExitCode run(const Arguments& arguments) {
  if (arguments.words.size() != 2)
    throw UsageError(
        "name the folder that `class grade` wrote, then the sheet from Canvas or Moodle");
  const classroom::ClassFolder folder = classroom::ClassFolder::open(arguments.words[0]);
  const fs::path sheet = arguments.words[1];
  if (!fs::is_regular_file(sheet)) throw UsageError("there is no file " + sheet.string());
  const fs::path output =
      arguments.value("output").value_or(folder.root() / (sheet.stem().string() + "-filled.csv"));
  if (fs::weakly_canonical(output) == fs::canonical(sheet))
    throw UsageError("--output would replace your own sheet; name another file");

  const support::FileLock lock = folder.lock();
  const classroom::ClassRecord record = folder.load();
  const classroom::Export filled =
      classroom::fill_sheet(classroom::Sheet::load(sheet, arguments.value("encoding").value_or("")),
                            sheet.string(), classroom::Outcomes(folder, record),
                            {arguments.values("column"), arguments.has("overwrite")});
  if (filled.students_matched == 0)
    throw UsageError(
        sheet.string() +
        " has none of this class's students; is it from another course or assignment?");
  support::write_file_atomically(output, filled.sheet.to_csv());
  for (const std::string& note : filled.notes)
    fmt::print("{}", report::wrap(support::printable(note), "note: "));
  fmt::print("Filled in {} for {}: {}\n", support::counted(filled.cells_filled, "cell"),
             support::counted(filled.students_matched, "student"), course::shown_path(output));
  if (filled.marks_kept > 0) {
    fmt::print("Kept {} that the sheet already had. To replace marks, add --overwrite.\n",
               support::counted(filled.marks_kept, "different mark"));
  }
  return ExitCode::kPassed;
}

const Registration kExport({
    .name = "class export",
    .audience = Audience::kInstructor,
    .words = "DIR SHEET",
    .summary = "Fill in your own Canvas or Moodle sheet",
    .options = {{"column", "[LESSON=]NAME", "The column for a lesson, or for the sum of all"},
                {"overwrite", "", "Replace marks that the sheet already has, but never EX"},
                kEncoding,
                {"output", "FILE", "Where the filled sheet goes (in DIR)"}},
    .examples = {"class export week1-graded grades.csv",
                 "class export week1-graded grades.csv --column 'Week 1'"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
