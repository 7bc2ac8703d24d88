#pragma once

#include <optional>
#include <string>
#include <vector>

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
  std::optional<double> points;
  std::string comment;  // Of an override.
  std::vector<OpenItem> open;
};

// Reads results one at a time, as they are asked for.
class Outcomes {
 public:
  Outcomes(const ClassFolder& folder, const ClassRecord& record)
      : folder_(folder), record_(record), marks_(load_marks(folder)) {}

  const ClassRecord& record() const { return record_; }
  Outcome of(const Student& student, const Column& column) const;
  // The mark that stands in the same place, if any.
  const Mark* given(const Mark& place) const;
  double max_points(const Column& column) const { return column.max_score + record_.speed_weight; }

 private:
  const Mark* apply_marks(const Student& student, const std::string& lesson,
                          Outcome& outcome) const;
  void score(const results::Scorecard& card, Outcome& outcome) const;

  const ClassFolder& folder_;
  const ClassRecord& record_;
  std::vector<Mark> marks_;
};

}  // namespace warpschool::classroom
