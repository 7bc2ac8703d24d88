#pragma once

#include <optional>
#include <string>
#include <vector>

#include <set>
#include "results/class_summary.h"
#include "teaching/classroom/late_policy.h"
#include "teaching/classroom/marks.h"

namespace warpschool::classroom {

// Something that only the instructor can settle.
struct OpenItem {
  std::string row;  // The question, if it is about one.
  std::string text;
};

// One cell of the gradebook, and all that stands behind it.
struct Outcome {
  std::optional<results::Scorecard> card;  // With the instructor's marks in it.
  // "passed", "failed", "overridden"; or with no points "vetoed", "incomplete", "not-graded",
  // "missing" or "unclear".
  std::string status;
  std::optional<double> points;  // What is earned, with the adjustments, and at least 0.
  std::string comment;           // Of an override.
  std::vector<OpenItem> open;
  double earned = 0;
  std::vector<results::Adjustment> adjustments;
  std::set<std::string> marked_rows;  // Those of the card that the instructor marked.
};

// Reads results one at a time, as they are asked for.
class Outcomes {
 public:
  Outcomes(const ClassFolder& folder, const ClassRecord& record)
      : folder_(folder),
        record_(record),
        late_policy_(record.late_penalty),
        marks_(load_marks(folder)) {}

  const ClassRecord& record() const { return record_; }
  const ClassFolder& folder() const { return folder_; }
  const std::vector<Mark>& marks() const { return marks_; }
  Outcome of(const Student& student, const Column& column) const;
  // The mark that stands in the same place, if any.
  const Mark* given(const Mark& place) const;
  double max_points(const Column& column) const { return column.max_score + record_.speed_weight; }

 private:
  const Mark* apply_marks(const Student& student, const std::string& lesson,
                          Outcome& outcome) const;
  void score(const results::Scorecard& card, const Work& work, Outcome& outcome) const;
  Outcome unadjusted(const Student& student, const Column& column) const;

  const ClassFolder& folder_;
  const ClassRecord& record_;
  LatePolicy late_policy_;
  std::vector<Mark> marks_;
};

// "2 days 3 hours late", "late", or nothing.
std::string describe_lateness(const Work& work);

}  // namespace warpschool::classroom
