#include "teaching/classroom/output.h"

#include "report/class_feedback.h"
#include "report/class_overview.h"
#include "teaching/classroom/gradebook.h"
#include "teaching/classroom/summary.h"

namespace warpschool::classroom {
namespace {

report::StudentFeedback feedback_for(const Student& student, const Outcomes& outcomes) {
  report::StudentFeedback feedback{student.name};
  for (const Column& column : outcomes.record().columns) {
    Outcome outcome = outcomes.of(student, column);
    const Work& work = student.work.at(column.lesson);
    feedback.lessons.push_back({.lesson = column.lesson,
                                .title = column.title,
                                .card = std::move(outcome.card),
                                .problem = work.problem,
                                .lateness = describe_lateness(work),
                                .points = outcome.points,
                                .earned = outcome.earned,
                                .max_points = outcomes.max_points(column),
                                .overridden = outcome.status == "overridden",
                                .comment = outcome.comment,
                                .adjustments = outcome.adjustments});
  }
  return feedback;
}

void write_feedback(const fs::path& folder, const Outcomes& outcomes) {
  // A student who is no longer in the class must not keep an old file.
  fs::remove_all(folder);
  const std::vector<std::string> names = outcomes.record().file_names();
  for (size_t i = 0; i < names.size(); ++i) {
    const report::StudentFeedback feedback = feedback_for(outcomes.record().students[i], outcomes);
    support::write_file(folder / (names[i] + ".txt"), report::feedback_text(feedback));
    support::write_file(folder / (names[i] + ".html"), report::feedback_html(feedback));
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
