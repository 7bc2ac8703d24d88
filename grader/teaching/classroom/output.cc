#include "teaching/classroom/output.h"

#include <fmt/format.h>

#include "report/class_overview.h"
#include "report/terminal.h"
#include "support/encoding.h"
#include "support/text.h"
#include "teaching/classroom/gradebook.h"
#include "teaching/classroom/summary.h"

namespace warpschool::classroom {
namespace {

using support::printable;

constexpr size_t kMostNameBytes = 200;

std::string lesson_feedback(const Outcomes& outcomes, const Student& student,
                            const Column& column) {
  const Outcome outcome = outcomes.of(student, column);
  const Work& work = student.work.at(column.lesson);
  std::string text = fmt::format("\n==== {} ====\n\n", column.lesson);
  text += outcome.card ? report::render_scorecard(*outcome.card, {})
                       : report::wrap(printable(work.problem), "  ");
  if (work.late) text += "  Handed in late.\n";
  if (!outcome.points)
    return text + "  No mark is recorded yet: your instructor will look at it.\n";
  text += fmt::format("  Recorded: {}/{}{}\n", results::format_number(*outcome.points),
                      results::format_number(outcomes.max_points(column)),
                      outcome.status == "overridden" ? ", set by your instructor" : "");
  return outcome.comment.empty() ? text : text + report::wrap(printable(outcome.comment), "  ");
}

void write_feedback(const fs::path& folder, const Outcomes& outcomes) {
  // A student who is no longer in the class must not keep an old file.
  fs::remove_all(folder);
  for (const Student& student : outcomes.record().students) {
    std::string text = printable(fmt::format("Feedback for {}\n", student.name));
    for (const Column& column : outcomes.record().columns)
      text += lesson_feedback(outcomes, student, column);
    const std::string name =
        support::replace_all(printable(student.key.substr(0, kMostNameBytes)), "\n", " ");
    support::write_file(support::unused_path(folder / (name + ".txt")), text);
  }
}

}  // namespace

results::ClassSummary write_output(const ClassFolder& folder, const ClassRecord& record) {
  const Outcomes outcomes(folder, record);
  results::ClassSummary summary = summarise(outcomes);
  support::write_file_atomically(folder.root() / "gradebook.csv", gradebook_csv(outcomes));
  support::write_file_atomically(folder.root() / "gradebook.json", gradebook_json(outcomes));
  support::write_file_atomically(folder.root() / "overview.html",
                                 report::class_overview_html(summary));
  write_feedback(folder.root() / "feedback", outcomes);
  return summary;
}

}  // namespace warpschool::classroom
