#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/class_summary.h"
#include "results/scorecard.h"

// What one student of a class is told. It names no other student, and links to nothing.
namespace warpschool::report {

struct LessonFeedback {
  std::string lesson;
  std::string title;
  std::optional<results::Scorecard> card;
  std::string problem;           // Why there is none.
  std::string lateness;          // "2 days late"
  std::optional<double> points;  // None while it waits for the instructor.
  double earned = 0;             // Before the adjustments.
  double max_points = 0;
  bool overridden = false;
  std::string comment;  // Of the override.
  std::vector<results::Adjustment> adjustments;
};

struct StudentFeedback {
  std::string name;
  std::vector<LessonFeedback> lessons;
};

std::string feedback_text(const StudentFeedback& feedback);
std::string feedback_html(const StudentFeedback& feedback);

}  // namespace warpschool::report
